import type { RequestInput } from '@shared/contract';
import type { OpenedPage } from '@shared/page';
import { mayAsk, request } from '../base/bridge';
import { renewSpare } from './spare';

/** On a phone a page has no address to load: it comes as `srcDoc`, without any scripts that it had. */
export interface FramedPage extends OpenedPage {
  srcDoc?: string;
  hadScripts?: boolean;
}

/** The attribute that puts the page in a frame. */
export function frameSourceOf({ url, srcDoc }: FramedPage): { src: string } | { srcDoc: string } {
  return srcDoc === undefined ? { src: url } : { srcDoc };
}

/** Gives the page an address. The page takes the spare frame's process, so another is started. */
export async function openPage(input: RequestInput<'pages.open'>): Promise<FramedPage> {
  const opened = await request('pages.open', input);
  if (mayAsk('pages.spareUrl')) renewSpare();
  return opened;
}
