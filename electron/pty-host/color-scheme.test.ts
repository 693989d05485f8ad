import { TERMINAL_COLORS } from '@shared/terminal-colors';
import { expect, test } from 'vitest';
import { reportColorScheme } from './color-scheme';
import { Emulator } from './emulator';

test.each([
  ['asked for the background once', '\x1b]11;?\x07', [true, false]],
  ['asked for both colours at once', '\x1b]10;?;?\x07', [true, false]],
  ['follows changes', '\x1b[?2031h\x1b]11;?\x07', []],
  ['never asked', '', []],
])('when the theme turns dark and back, the colours of a program that %s may be stale', (_name, output, expected) => {
  const emulator = new Emulator(10, 2, 0);
  const told = [];
  let colors = TERMINAL_COLORS.light;
  const noteChange = reportColorScheme(
    emulator.terminal,
    () => colors,
    () => {},
    (areStale) => told.push(areStale),
  );
  emulator.write(output);
  for (colors of [TERMINAL_COLORS.dark, TERMINAL_COLORS.light]) noteChange();
  expect(told).toEqual(expected);
});
