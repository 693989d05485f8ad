import { describeKey, isAscii, type KeyPress, letterOf } from './key-press';

const ESC = '\x1b';

const NAMED_KEYS: Record<string, string> = {
  // Most agents take this for a new line.
  'Shift+Enter': `${ESC}\r`,
  // xterm.js leaves the Alt out of these.
  'Alt+Insert': `${ESC}[2;3~`,
  'Alt+PageUp': `${ESC}[5;3~`,
  'Alt+PageDown': `${ESC}[6;3~`,
};

/** A Mac's keys for editing text, as the keys that do the same in a shell or an agent. */
const MAC_KEYS: Record<string, string> = {
  'Alt+ArrowLeft': `${ESC}b`,
  'Alt+ArrowRight': `${ESC}f`,
  'Alt+Delete': `${ESC}d`,
  'Cmd+ArrowLeft': '\x01',
  'Cmd+ArrowRight': '\x05',
  'Cmd+Backspace': '\x15',
};

/** The control characters that are not letters, each with what gives it together with Ctrl. */
const CONTROLS = Object.entries({
  '\x00': '@2 `',
  '\x1b': '[3{',
  '\x1c': '\\4|',
  '\x1d': ']5}',
  '\x1e': '^6~',
  '\x1f': '_7/-',
  '\x7f': '?8',
});

function controlFor(character: string | undefined): string | undefined {
  return CONTROLS.find(([, characters]) => character?.length === 1 && characters.includes(character))?.[0];
}

/** What a US keyboard has in this place, for the keys that stand in for characters which a layout hides or lacks. */
function standIn({ key, code, shiftKey }: KeyPress): string | undefined {
  if (shiftKey) return { Digit2: '@', Digit6: '^' }[code];
  const bracket = isAscii(key) ? undefined : { BracketLeft: '[', Backslash: '\\', BracketRight: ']' }[code];
  return bracket ?? /^Digit(.)$/.exec(code)?.[1];
}

function withCtrl(press: KeyPress): string | undefined {
  const letter = letterOf(press);
  if (letter) return String.fromCharCode(letter.charCodeAt(0) - 64);
  return controlFor(press.key) ?? controlFor(standIn(press));
}

function withAlt(press: KeyPress): string {
  const letter = letterOf(press);
  const plain = (press.shiftKey ? letter : letter?.toLowerCase()) ?? (press.key === 'Dead' ? '' : press.key);
  const character = (press.ctrlKey ? withCtrl(press) : undefined) ?? plain;
  return character && ESC + character;
}

/** Whether Alt is held to type a character, and not as Meta. */
function typesWithAlt({ key, code, ctrlKey }: KeyPress, platform: string): boolean {
  // If Option is to be Meta, xterm.js sees to it: the event holds only the character that Option would type.
  if (platform === 'darwin') return !ctrlKey;
  if (platform !== 'win32') return false;
  // Windows takes Ctrl+Alt for AltGr, which types no plain letter, and Alt with the number pad for a character's code.
  return ctrlKey ? !/^[a-z ]$/i.test(key) : /^Numpad\d$/.test(code);
}

/**
 * What a key sends to the program: empty for nothing, and undefined where xterm.js is right by itself. With Ctrl or
 * Alt it assumes a US layout, so those go by the character here.
 */
export function sequenceFor(press: KeyPress, platform: string, needsKittyNewLine = false): string | undefined {
  const keys = describeKey(press);
  if (needsKittyNewLine && keys === 'Shift+Enter') return `${ESC}[13;2u`;
  const named = NAMED_KEYS[keys] ?? (platform === 'darwin' ? MAC_KEYS[keys] : undefined);
  if (named) return named;
  const isCharacter = [...press.key].length === 1 || press.key === 'Dead';
  if (!isCharacter || press.metaKey) return undefined;
  if (press.altKey) return typesWithAlt(press, platform) ? undefined : withAlt(press);
  return press.ctrlKey ? (withCtrl(press) ?? '') : undefined;
}
