import { tmpdir } from 'node:os';
import { TERMINAL_COLORS } from '@shared/terminal-colors';
import { spawn } from 'node-pty';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HostedTerminal } from './hosted-terminal';
import { Pacer } from './pacer';

vi.mock('node-pty', { spy: true });

test.each([
  ['win32', true, ['3', '4', '', '']],
  ['linux', false, ['1', '2', '3', '4']],
])('on %s, whether node-pty’s ConPTY is used, and what a taller terminal shows', (platform, useConptyDll, lines) => {
  const request = { id: 'test', file: process.execPath, args: ['-e', ''], cwd: tmpdir(), env: process.env };
  const terminal = new HostedTerminal(
    { ...request, cols: 20, rows: 2, scrollback: 10 },
    new Pacer(),
    () => TERMINAL_COLORS.dark,
    () => {},
    platform,
  );
  onTestFinished(() => terminal.remove());
  expect(vi.mocked(spawn).mock.lastCall[2]).toMatchObject({ useConptyDll });
  terminal.emulator.write('1\r\n2\r\n3\r\n4');
  terminal.emulator.terminal.resize(20, 4);
  expect(terminal.emulator.screen().lines).toEqual(lines);
});
