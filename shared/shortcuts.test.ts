import { expect, test } from 'vitest';
import { commandFor, keymapOf, recordedKeys, shortcutOf } from './shortcuts';

function press(key: string, code: string, held: string) {
  const has = (name: string) => held.includes(name);
  return { key, code, ctrlKey: has('Ctrl'), shiftKey: has('Shift'), altKey: has('Alt'), metaKey: has('Cmd') };
}

test.each([
  ['shift + control + z', 'Ctrl+Shift+Z', press('Z', 'KeyZ', 'Ctrl Shift')],
  ['App+Z', 'Ctrl+Shift+Z', press('Z', 'KeyZ', 'Ctrl Shift')],
  ['option+left', 'Alt+ArrowLeft', press('ArrowLeft', 'ArrowLeft', 'Alt')],
  ['Ctrl+Shift+1', 'Ctrl+Shift+1', press('!', 'Digit1', 'Ctrl Shift')],
  ['Alt+Space', 'Alt+Space', press(' ', 'Space', 'Alt')],
  ['f6', 'F6', press('F6', 'F6', '')],
])('keys written as %j are %s, and replace the usual ones', (written, read, pressed) => {
  const own = { history: written };
  expect([shortcutOf('history', false, own), commandFor(pressed, false, own)]).toEqual([read, 'history']);
  expect(commandFor(press('S', 'KeyS', 'Ctrl Shift'), false, own)).toBeUndefined();
});

test.each([
  [{ history: 'Ctrl+Shoft+U' }, '"Ctrl+Shoft+U" is not a key.'],
  [{ history: 'Shift+U' }, 'Shift+U is needed for typing.'],
  [{ history: 'Ctrl+C' }, 'Ctrl+C belongs to the program in the terminal.'],
  [{ history: 'App+V' }, 'Ctrl+Shift+V copies or pastes.'],
  [{ history: 'App+T' }, 'Ctrl+Shift+T cannot be for both “History” and “New session”.'],
  [{ constructor: 'App+U' }, 'There is no command "constructor".'],
])('%j is named, and the usual keys stay', (own, problem) => {
  expect(keymapOf(own, false).problems).toEqual([expect.stringContaining(problem)]);
  expect([...keymapOf(own, false).keys]).toEqual([...keymapOf({}, false).keys]);
});

test('two commands can swap their keys, and one can have none', () => {
  const { keys, problems } = keymapOf({ history: 'App+E', runs: 'App+S', quit: '' }, true);
  expect([keys.get('history'), keys.get('runs'), keys.get('quit'), problems]).toEqual([
    'Cmd+E',
    'Cmd+S',
    undefined,
    [],
  ]);
});

test.each([true, false])('no two commands have the same usual keys (macOS: %s)', (isMac) => {
  const keys = [...keymapOf({}, isMac).keys.values()];
  expect(new Set(keys).size).toBe(keys.length);
});

test.each([
  [press('F7', 'F7', ''), 'F7'],
  [press('U', 'KeyU', 'Ctrl Shift'), 'Ctrl+Shift+U'],
  [press(' ', 'Space', 'Alt'), 'Alt+Space'],
  [press('U', 'KeyU', 'Shift'), undefined],
  [press('Control', 'ControlLeft', 'Ctrl'), undefined],
  [press('a', 'KeyA', 'Ctrl'), undefined],
  [press('Backspace', 'Backspace', 'Ctrl'), undefined],
])('a field for keys records %j as %s', (pressed, keys) => expect(recordedKeys(pressed)).toBe(keys));
