import { create } from 'zustand';
import { request } from '../base/bridge';

/** Starting a process should not slow the page that has just been opened. */
const SETTLE_MS = 1000;

export const useSpare = create<{ url?: string }>()(() => ({}));
let timer: number | undefined;

/** Moves the spare frame to a new process. Left in the last opened page's, it would keep a stuck page alive. */
export function renewSpare(): void {
  clearTimeout(timer);
  timer = window.setTimeout(async () => {
    useSpare.setState({ url: await request('pages.spareUrl', undefined).catch(() => undefined) });
  }, SETTLE_MS);
}
