import { COPIED_CHARACTERS } from '@shared/page-notes';
import { tell } from './channel';

/** How long after a click the page may still copy. */
const CLICK_MS = 1000;

function selectedText(): string {
  const field = document.activeElement;
  return field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement
    ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0)
    : `${getSelection()}`;
}

/** Gives the function that has the window copy a text, which works once after each real click. */
function copyingOnClick(): (text: string) => boolean {
  const now = performance.now.bind(performance);
  // The page can post messages too, but does not know this key.
  const key = crypto.getRandomValues(new Uint32Array(4)).join();
  tell({ type: 'copy', key });
  let allowedUntil = 0;
  const allowFor = (ms: number) => (event: Event) => {
    if (event.isTrusted) allowedUntil = now() + ms;
  };
  window.addEventListener('click', allowFor(CLICK_MS), true);
  // What the user goes on to copy by themselves must not be replaced.
  for (const type of ['keydown', 'copy', 'cut']) window.addEventListener(type, allowFor(0), true);
  return (text) => {
    if (now() >= allowedUntil || text === '' || text.length > COPIED_CHARACTERS) return false;
    allowedUntil = 0;
    tell({ type: 'copy', key, text });
    return true;
  };
}

/** The sandbox would let a frame write to the clipboard unseen. Here its copying goes through the window, which says so. */
export function guardClipboard(): void {
  const copy = copyingOnClick();
  Clipboard.prototype.writeText = async (text): Promise<void> => {
    if (!copy(`${text}`)) throw new DOMException('A page can copy text only just after a click.', 'NotAllowedError');
  };
  const { apply } = Reflect;
  const { execCommand } = Document.prototype;
  // These match "cut" and "copy" with no string method or RegExp, since a page can replace those to get past the check.
  const mayBeCut = (name: string): boolean => name.length < 4;
  const mayBeCopy = (name: string): boolean => name.length === 4 && (name[0] === 'c' || name[0] === 'C');
  Object.defineProperty(Document.prototype, 'execCommand', {
    value(this: Document, command: unknown, showUi?: boolean, value?: string): boolean {
      const name = `${command}`;
      if (mayBeCopy(name)) return copy(`${selectedText()}`);
      return !mayBeCut(name) && apply(execCommand, this, [name, showUi, value]);
    },
    writable: false,
    configurable: false,
  });
  // The user's own copying and pasting still work; the page just cannot see or change it.
  const { stopImmediatePropagation } = Event.prototype;
  for (const type of ['copy', 'cut', 'paste'])
    window.addEventListener(type, (event) => apply(stopImmediatePropagation, event, []), true);
}
