import { tmpdir } from 'node:os';
import { TERMINAL_COLORS } from '@shared/terminal-colors';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { HostedTerminal } from './hosted-terminal';
import { Pacer } from './pacer';

function start(pacer, script) {
  const request = { id: 'test', file: 'sh', args: ['-c', script], cwd: tmpdir(), env: { PATH: '/usr/bin:/bin' } };
  const size = { cols: 80, rows: 24, scrollback: 30_000 };
  const terminal = new HostedTerminal(
    { ...request, ...size },
    pacer,
    () => TERMINAL_COLORS.dark,
    () => {},
  );
  onTestFinished(() => terminal.remove());
  return terminal;
}

async function expectEveryLine(pacer, count, meanwhile = () => {}) {
  const terminal = start(pacer, `seq -f 'パン %g' ${count}`);
  await vi.waitUntil(
    () => {
      meanwhile();
      return terminal.info.exit;
    },
    { timeout: 30_000 },
  );
  const lines = terminal.emulator.screen(true).lines.filter(Boolean);
  expect(lines).toEqual(Array.from({ length: count }, (_, at) => `パン ${at + 1}`));
}

test.skipIf(process.platform === 'win32')(
  'a program that closes its terminal before it exits, as cp does, is not hung up on',
  async () => {
    const terminal = start(new Pacer(), 'echo last; exec <&- >&- 2>&-; sleep 0.3; exit 3');
    expect(await vi.waitUntil(() => terminal.info.exit, { timeout: 30_000 })).toEqual({ code: 3 });
    expect(terminal.emulator.screen(true).lines[0]).toBe('last');
  },
);

describe.skipIf(process.platform === 'win32')('a program that exits loses no output', { timeout: 60_000 }, () => {
  test('after a flood', () => expectEveryLine(new Pacer(), 20_000));

  test('while it is slowed by typing in another terminal', async () => {
    const pacer = new Pacer();
    const other = start(pacer, 'cat');
    await expectEveryLine(pacer, 20_000, () => other.input('x'));
  });

  test('when the host has not got round to reading it', () =>
    expectEveryLine({ noteWork: (program) => program.pause() }, 600));
});
