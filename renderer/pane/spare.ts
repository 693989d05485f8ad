import type { ToFrame } from '@shared/frame-messages';
import type { OpenedPage } from '@shared/page';
import { request } from '../base/bridge';

/** Starting a process should not slow the page that has just been opened. */
const SETTLE_MS = 1000;

let spare: HTMLIFrameElement | undefined;
let timer: number | undefined;

function newFrame(src: string): HTMLIFrameElement {
  const frame = document.createElement('iframe');
  frame.sandbox.add('allow-scripts', 'allow-forms');
  return Object.assign(frame, { allow: "focus-without-user-activation 'none'", src });
}

/** Until it is renewed, an untaken spare frame shares the last opened page's process, and would keep a stuck one alive. */
export function renewSpare(): void {
  clearTimeout(timer);
  timer = window.setTimeout(async () => {
    const url = await request('pages.spareUrl', undefined).catch(() => undefined);
    if (url === spare?.src) return;
    spare?.remove();
    spare = undefined;
    if (!url) return;
    const frame = Object.assign(newFrame(url), { className: 'spare-frame', title: 'Spare' });
    frame.addEventListener('load', () => frame.toggleAttribute('data-loaded', true), { once: true });
    spare = document.body.appendChild(frame);
  }, SETTLE_MS);
}

/** Puts the page's frame in `holder`: the spare one where that can take the page, which saves a navigation. */
export function placeFrame(holder: HTMLElement, { url, html }: OpenedPage): HTMLIFrameElement {
  const frame = spare;
  if (!html || !frame?.src.startsWith(url) || !frame.hasAttribute('data-loaded'))
    return holder.appendChild(newFrame(url));
  spare = undefined;
  frame.contentWindow?.postMessage({ type: 'write', html } satisfies ToFrame, '*');
  // Any other way of moving a frame loads it again.
  holder.moveBefore(frame, null);
  frame.className = '';
  return frame;
}
