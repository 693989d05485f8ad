interface EmulationOptions {
  allowProposedApi: true;
  vtExtensions: Record<'colorSchemeQuery' | 'kittyKeyboard' | 'win32InputMode', boolean>;
  windowsPty: { backend?: 'conpty' };
  reflowCursorLine: boolean;
}

/** The xterm.js options that decide what output does. The PTY host and the view must have the same. */
export function emulationOptions(platform: string): EmulationOptions {
  const isConpty = platform === 'win32';
  return {
    allowProposedApi: true,
    // With the first, a view would report its colours by itself. A snapshot does not carry the state of the others.
    vtExtensions: { colorSchemeQuery: false, kittyKeyboard: false, win32InputMode: false },
    // ConPTY has a screen of its own, which ours must match. When that grows it takes no rows back from the
    // scrollback, and it wraps the cursor's line anew like any other.
    windowsPty: isConpty ? { backend: 'conpty' } : {},
    reflowCursorLine: isConpty,
  };
}
