import { describe, expect, test } from 'vitest';
import { COMMANDS } from './commands';
import { commandFor, shortcutOf } from './shortcuts';
import { clipboardActionFor, withoutPadding } from './terminal-clipboard';
import { sequenceFor } from './terminal-keys';

const PLACES = [
  'Backquote',
  ...[...'1234567890'].map((digit) => `Digit${digit}`),
  ...['Minus', 'Equal'],
  ...[...'QWERTYUIOP'].map((letter) => `Key${letter}`),
  ...['BracketLeft', 'BracketRight', 'Backslash'],
  ...[...'ASDFGHJKL'].map((letter) => `Key${letter}`),
  ...['Semicolon', 'Quote'],
  ...[...'ZXCVBNM'].map((letter) => `Key${letter}`),
  ...['Comma', 'Period', 'Slash'],
];

/** What each place types alone, with Shift and with AltGr. "†" is a dead key, and a space is nothing. */
const LAYOUTS = {
  US: ["`1234567890-=qwertyuiop[]\\asdfghjkl;'zxcvbnm,./", '~!@#$%^&*()_+QWERTYUIOP{}|ASDFGHJKL:"ZXCVBNM<>?'],
  Dvorak: ["`1234567890[]',.pyfgcrl/=\\aoeuidhtns-;qjkxbmwvz", '~!@#$%^&*(){}"<>PYFGCRL?+|AOEUIDHTNS_:QJKXBMWVZ'],
  French: [
    '²&é"\'(-è_çà)=azertyuiop†$*qsdfghjklmùwxcvbn,;:!',
    '~1234567890°+AZERTYUIOP†£µQSDFGHJKLM%WXCVBN?./§',
    '  ~#{[|`\\^@]}  €',
  ],
  German: [
    '†1234567890ß†qwertzuiopü+#asdfghjklöäyxcvbnm,.-',
    '°!"§$%&/()=?†QWERTZUIOPÜ*\'ASDFGHJKLÖÄYXCVBNM;:_',
    '  ²³   {[]}\\ @ €        ~',
  ],
  Russian: ['ё1234567890-=йцукенгшщзхъ\\фывапролджэячсмитьбю.', 'Ё!"№;%:?*()_+ЙЦУКЕНГШЩЗХЪ/ФЫВАПРОЛДЖЭЯЧСМИТЬБЮ,'],
};
const NAMED = ['Enter', 'Tab', 'PageUp', 'PageDown'];
const PLATFORMS = ['linux', 'win32', 'darwin'];

function held(modifiers) {
  const has = (name) => modifiers.includes(name);
  return { ctrlKey: has('Ctrl'), shiftKey: has('Shift'), altKey: has('Alt'), metaKey: has('Cmd') };
}

/** Every key of a layout, at each of its levels, with these modifiers held too. */
function pressesOn(layout, modifiers) {
  const characters = LAYOUTS[layout].flatMap((row, level) =>
    [...row].map((character, at) => ({
      ...held(modifiers),
      key: character === '†' ? 'Dead' : character,
      code: PLACES[at],
      shiftKey: level === 1,
      getModifierState: () => level === 2,
    })),
  );
  const named = NAMED.flatMap((key) => [false, true].map((shiftKey) => ({ ...held(modifiers), key, shiftKey })));
  return [...characters.filter(({ key }) => key !== ' '), ...named];
}

function press(layout, modifiers, key) {
  return pressesOn(layout, modifiers).find((each) => each.key === key);
}

/** What the program gets, after the app and the clipboard have had their turn. */
function received(each, platform) {
  const isTaken = commandFor(each, platform === 'darwin') || clipboardActionFor(each, platform, false);
  return isTaken ? 'taken' : sequenceFor(each, platform);
}

describe.each(Object.keys(LAYOUTS).flatMap((layout) => PLATFORMS.map((platform) => [layout, platform])))(
  'a %s keyboard on %s',
  (layout, platform) => {
    const isMac = platform === 'darwin';

    test('can send every control character', () => {
      const sent = new Set(pressesOn(layout, 'Ctrl').map((each) => received(each, platform)));
      const missing = [...Array(32).keys(), 127].filter((code) => !sent.has(String.fromCharCode(code)));
      // Ctrl+V pastes there.
      expect(missing).toEqual(platform === 'win32' ? [0x16] : []);
    });

    test('sends the control character that a key is known by, wherever that key is', () => {
      const known = { _: '\x1f', '/': '\x1f', '@': '\0', '[': '\x1b', '\\': '\x1c', ']': '\x1d', '^': '\x1e' };
      const presses = pressesOn(layout, 'Ctrl').filter(({ key }) => key in known);
      expect(presses.length).toBeGreaterThan(1);
      for (const each of presses) expect(received(each, platform), each.key).toBe(known[each.key]);
    });

    test('has a key for every shortcut', () => {
      const reached = ['Ctrl', 'Ctrl+Alt', 'Cmd', 'Cmd+Alt']
        .flatMap((key) => pressesOn(layout, key))
        .map((each) => commandFor(each, isMac));
      expect(Object.keys(COMMANDS).filter((id) => shortcutOf(id, isMac) && !reached.includes(id))).toEqual([]);
    });

    test('leaves plain typing, AltGr and dead keys to the system', () => {
      const withAltGr = pressesOn(layout, 'Ctrl+Alt').filter((each) => each.getModifierState?.());
      const others = { linux: [], win32: withAltGr, darwin: pressesOn(layout, 'Alt').filter(({ code }) => code) };
      for (const each of [...pressesOn(layout, '').filter(({ key }) => key !== 'Enter'), ...others[platform]])
        expect(received(each, platform), each.key).toBeUndefined();
    });
  },
);

test.each([
  ['Dvorak', 'Ctrl', 'c', '\x03'],
  ['French', 'Ctrl', 'a', '\x01'],
  ['French', 'Ctrl', 'é', '\0'],
  ['French', 'Ctrl', '6', '\x1e'],
  ['German', 'Ctrl', 'ü', '\x1b'],
  ['German', 'Ctrl', '(', ''],
  ['Russian', 'Ctrl', 'с', '\x03'],
  ['Russian', 'Ctrl', 'ъ', '\x1d'],
  ['French', 'Alt', '.', '\x1b.'],
  ['French', 'Alt', '1', '\x1b1'],
  ['German', 'Alt', '/', '\x1b/'],
  ['German', 'Alt', 'ö', '\x1bö'],
  ['German', 'Alt', 'Dead', ''],
  ['Russian', 'Alt', 'и', '\x1bb'],
  ['US', 'Alt', 'B', '\x1bB'],
  ['US', 'Ctrl+Alt', 'f', '\x1b\x06'],
])('on a %s keyboard, %s+%s sends %j', (layout, modifiers, key, sequence) => {
  for (const platform of ['linux', 'win32']) expect(received(press(layout, modifiers, key), platform)).toBe(sequence);
});

test('a letter’s key that types punctuation, as in Hebrew, is still that letter with Ctrl', () => {
  expect(received({ ...held('Ctrl'), key: '/', code: 'KeyQ', keyCode: 81 }, 'linux')).toBe('\x11');
  expect(received({ ...press('German', 'Ctrl', '@'), keyCode: 81 }, 'linux')).toBe('\0');
});

test.each([
  ['Alt', 'ArrowLeft', '\x1bb'],
  ['Alt', 'ArrowRight', '\x1bf'],
  ['Alt', 'Delete', '\x1bd'],
  ['Cmd', 'ArrowLeft', '\x01'],
  ['Cmd', 'ArrowRight', '\x05'],
  ['Cmd', 'Backspace', '\x15'],
])('%s+%s edits the line on a Mac, and only there', (modifiers, key, sequence) => {
  const each = { ...held(modifiers), key, code: key };
  expect(PLATFORMS.map((platform) => received(each, platform))).toEqual([undefined, undefined, sequence]);
});

test('Ctrl+- is smaller text, except on a Mac; with Shift it is always the program’s', () => {
  const minus = press('US', 'Ctrl', '-');
  expect(PLATFORMS.map((platform) => received(minus, platform))).toEqual(['taken', 'taken', '\x1f']);
  for (const platform of PLATFORMS) expect(received({ ...minus, shiftKey: true }, platform)).toBe('\x1f');
});

test('on Windows, Ctrl+C copies only a selection, and Alt with the number pad types a character', () => {
  const copy = press('Russian', 'Ctrl', 'с');
  expect(clipboardActionFor(copy, 'win32', true)).toBe('copy-and-deselect');
  expect(clipboardActionFor(copy, 'linux', true)).toBeUndefined();
  expect(received(copy, 'win32')).toBe('\x03');
  expect(received({ ...held('Alt'), key: '1', code: 'Numpad1' }, 'win32')).toBeUndefined();
});

test.each([
  ['if ready:      \n    go(1,  2)   ', 'if ready:\n    go(1,  2)'],
  ['one  \r\n   \r\ntwo  \r\n', 'one\r\n\r\ntwo\r\n'],
  ['all \n \n\n\n', 'all\n'],
  ['  \n  ', ''],
])('a selection of %j is copied as %j', (selection, copied) => {
  expect(withoutPadding(selection)).toBe(copied);
});
