import { expect, test } from 'vitest';
import { Emulator } from '../../pty-host/emulator';
import { isCodexBoxEmpty } from './input-box';

const PLACEHOLDER = '\x1b[2mAsk Codex to do anything\x1b[m';

test.each([
  ['a placeholder', `› ${PLACEHOLDER}`, true],
  ['a placeholder among the stars that it draws at the start', `›⠁${PLACEHOLDER}     ⠈   ⠁`, true],
  ['a draft among them', '›⠁half a thought     ⠈   ⠁', false],
  ['a draft in Braille', '› ⠗⠽⠑', false],
])('whether the box is empty, with the cursor at the start of %s', (_what, line, isEmpty) => {
  const emulator = new Emulator(80, 6, 0, () => {});
  emulator.write(`\r\n${line}\x1b[3G`);
  expect(isCodexBoxEmpty(emulator.screen())).toBe(isEmpty);
});
