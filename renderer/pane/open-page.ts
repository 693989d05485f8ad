import type { RequestInput } from '@shared/contract';
import type { OpenedPage } from '@shared/page';
import { request } from '../base/bridge';
import { renewSpare } from './spare';

/** Gives the page an address. The page takes the spare frame's process, so another is started. */
export async function openPage(input: RequestInput<'pages.open'>): Promise<OpenedPage> {
  const opened = await request('pages.open', input);
  renewSpare();
  return opened;
}
