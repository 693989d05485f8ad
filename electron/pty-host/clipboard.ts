import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import type { Terminal } from '@xterm/headless';
import { batch } from '../system/scheduling';

/** Passes on what a program copies with OSC 52. In a flood, only the latest copy is passed on now and then. */
export function watchCopies(terminal: Terminal, onCopy: (text: string) => void): void {
  let latest = '';
  const copy = batch(() => {
    onCopy(Buffer.from(latest, 'base64').toString());
    latest = '';
  }, TERMINAL_LIMITS.copyIntervalMs);
  terminal.parser.registerOscHandler(52, (data) => {
    const encoded = data.slice(data.indexOf(';') + 1);
    // "?" asks to read the clipboard, which no program may.
    if (encoded === '?') return true;
    latest = encoded;
    copy();
    return true;
  });
}
