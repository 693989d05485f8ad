import { create } from 'zustand';
import { request } from '../app/bridge';

/** Starting a process should not slow the page that has just been opened. */
const SETTLE_MS = 1000;

export const useSpareUrl = create<string | undefined>()(() => undefined);

let timer: number | undefined;

/** Until it is renewed, the spare frame shares the last opened page's process, and would keep a stuck one alive. */
export function renewSpare(): void {
  clearTimeout(timer);
  timer = window.setTimeout(async () => {
    useSpareUrl.setState(await request('pages.spareUrl', undefined).catch(() => undefined));
  }, SETTLE_MS);
}
