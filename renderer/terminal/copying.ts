import { withoutPadding } from '@shared/terminal-clipboard';
import type { Terminal } from '@xterm/xterm';
import { act } from '../base/failures';
import { coreOf } from './xterm-internals';

export function copySelection(terminal: Terminal): void {
  const text = terminal.getSelection();
  if (text) act('clipboard.write', { text });
}

/** Every way of copying reads this one property: our keys and menu, the Edit menu, and Linux's middle click. */
export function leavePaddingOutOfCopies(terminal: Terminal): void {
  const service = coreOf(terminal)._selectionService;
  const original: typeof service = Object.getPrototypeOf(service);
  Object.defineProperty(service, 'selectionText', {
    get: () => withoutPadding(Reflect.get(original, 'selectionText', service)),
  });
}
