/** The part of a keyboard event that says which key it was. */
export interface KeyPress {
  /** The character that the layout gives, or a name such as "Enter" or "Dead". */
  key: string;
  /** The key's place, named as on a US keyboard. */
  code: string;
  /** Missing where Electron reports the key. */
  keyCode?: number;
  ctrlKey: boolean;
  shiftKey: boolean;
  altKey: boolean;
  metaKey: boolean;
  getModifierState?(name: 'AltGraph'): boolean;
}

export function isAscii(key: string): boolean {
  return /^[\x20-\x7e]$/.test(key);
}

/** In upper case. A layout without Latin letters, such as Russian or Hebrew, still has one printed on each key. */
export function letterOf(press: KeyPress): string | undefined {
  const { key, code, keyCode } = press;
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  if (press.getModifierState?.('AltGraph')) return undefined;
  if (keyCode) return /^[A-Z]$/.exec(String.fromCharCode(keyCode))?.[0];
  return isAscii(key) ? undefined : /^Key(.)$/.exec(code)?.[1];
}

function nameOf(press: KeyPress): string {
  const { key, code } = press;
  if (key === '+') return '=';
  // French has "à" on the 0 key, and Russian "б" on the comma's.
  const byPosition = isAscii(key) || press.shiftKey ? undefined : { Digit0: '0', Comma: ',' }[code];
  return letterOf(press) ?? byPosition ?? key;
}

/** As a shortcut is written, such as "Ctrl+Shift+T". */
export function describeKey(press: KeyPress): string {
  const { ctrlKey, shiftKey, altKey, metaKey } = press;
  const name = nameOf(press);
  // Some layouts need Shift to type these at all. Never "-": with Ctrl and Shift that is the terminal's Ctrl+_.
  const hasShift = shiftKey && !['=', '0', ','].includes(name);
  return [metaKey && 'Cmd', ctrlKey && 'Ctrl', altKey && 'Alt', hasShift && 'Shift', name].filter(Boolean).join('+');
}
