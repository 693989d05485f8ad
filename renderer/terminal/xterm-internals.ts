import type { Terminal } from '@xterm/xterm';

// What only the view uses of xterm.js beyond its public API. The version is pinned, and the window's tests cover it.

/** The parts of xterm that exist once the terminal is open. */
interface Core {
  coreService: { decPrivateModes: { synchronizedOutput: boolean } };
  /** While this is set, xterm drops the next key that it would send, and waits for the character to be typed. */
  _unprocessedDeadKey: boolean;
  /** `keydown` sends any text that an input method has just finished. */
  _compositionHelper: { keydown(event: KeyboardEvent): boolean };
  _selectionService: { readonly selectionText: string };
  _charSizeService: { measure(): void; _measureStrategy: { measure(): { width: number; height: number } } };
}

export function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}
