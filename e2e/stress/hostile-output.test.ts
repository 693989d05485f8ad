import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TERMINAL_COLORS } from '@shared/terminal-colors';
import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { reportedState } from '../../electron/agents/program-status';
import { Emulator } from '../../electron/pty-host/emulator';
import { HostedTerminal } from '../../electron/pty-host/hosted-terminal';
import { Pacer } from '../../electron/pty-host/pacer';
import { Viewer } from '../../electron/pty-host/viewer';
import { coreOf } from '../../electron/pty-host/xterm-internals';

const [COLS, ROWS] = [80, 24];

/** Runs a script in a folder where the file `output` holds the given text. */
function start(script, output = '', pacer = new Pacer()) {
  const cwd = mkdtempSync(join(tmpdir(), 'recto-output-'));
  writeFileSync(join(cwd, 'output'), output);
  const request = { id: 'test', file: 'sh', args: ['-c', script], cwd, env: { PATH: '/usr/bin:/bin' } };
  const copies = [];
  const terminal = new HostedTerminal(
    { ...request, cols: COLS, rows: ROWS, scrollback: 1000 },
    pacer,
    () => TERMINAL_COLORS.dark,
    (event) => event.event === 'copy' && copies.push(event.text),
  );
  onTestFinished(() => {
    terminal.remove();
    rmSync(cwd, { recursive: true });
  });
  const lines = () => terminal.emulator.screen(true).lines.filter(Boolean);
  return { terminal, copies, lines, cwd };
}

const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 5 });

async function print(output) {
  const started = start('cat output', output);
  await until(() => started.terminal.info.exit);
  return started;
}

const link = (address, text) => `\x1b]8;;${address}\x07${text}\x1b]8;;\x07`;

describe.skipIf(process.platform === 'win32')('a program on a real PTY', () => {
  test.each([
    ['state=constructor', {}],
    ['state=__proto__', {}],
    ['state=blocked:kind=constructor', { state: 'needs-you', hasDialog: true, turns: 0 }],
  ])('reports %s, and the unknown word is ignored', async (report, observation) => {
    const { signals } = (await print(`\x1b]7501;${report}\x1b\\`)).terminal.info;
    expect(signals.programStatus).toBe(report);
    expect(reportedState(signals)).toEqual(observation);
  });

  test.each([...'ST^LM@PXIZ'])('gives a huge count to CSI %s, which does what a screenful does', async (final) => {
    const output = (count) => `one\r\ntwo\r\nthree\x1b[2;2H\x1b[${count}${final}end`;
    const [huge, screenful] = await Promise.all([print(output(999_999_999)), print(output(COLS))]);
    expect(huge.lines()).toEqual(screenful.lines());
    expect(huge.lines().join('')).toContain('end');
  });

  test('repeats a character for at most a screenful, and a long one less often', async () => {
    expect((await print('x\x1b[5b')).lines()).toEqual(['xxxxxx']);
    expect((await print('x\x1b[999999999b')).lines().join('')).toHaveLength(1 + COLS * ROWS);
    const long = `e${'\u0301'.repeat(9)}`;
    expect((await print(`${long}\x1b[999999999b`)).lines().join('')).toHaveLength(long.length + COLS * ROWS);
  });

  test.each([
    ['resets', '\x1bc'],
    ['screen fills', '\x1b#8\x1b[2J'],
    ['huge counts', 'x\x1b[999999999b\x1b[999999999S'],
  ])('floods with %s, and the host attends to others within each read of it', async (_name, costly) => {
    const pacer = new Pacer();
    const flood = start('while :; do cat output; done', costly.repeat(20_000), pacer).terminal;
    // A clock that moves a millisecond with each look makes the length of a turn a count, and not a speed.
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => ++now);
    onTestFinished(() => clock.mockRestore());
    const parses = vi.spyOn(flood.emulator, 'write');
    for (let turns = 0; turns < 10; ) {
      parses.mockClear();
      await new Promise(setImmediate);
      const parsed = parses.mock.calls.join('').length;
      expect(parsed).toBeLessThan(300);
      if (parsed) turns++;
    }
    clock.mockRestore();
    const other = start('cat', '', pacer);
    other.terminal.input('still here');
    await until(() => other.lines().includes('still here'));
  });

  test('adds marks to one letter without end, and the cell stops growing', async () => {
    const { lines } = await print(`e${'\u0301'.repeat(500_000)}!\r\n👩🏽‍❤️‍💋‍👨🏿`);
    expect(lines()).toEqual([`e${'\u0301'.repeat(TERMINAL_LIMITS.cellCharacters - 1)}!`, '👩🏽‍❤️‍💋‍👨🏿']);
  });

  test.each([
    ['replies to its queries', '\x1b[c'.repeat(200_000), 0],
    ['focus reports', '', 200_000],
  ])('leaves %s unread: those are dropped, and the input after them is not', async (_name, output, focusReports) => {
    const read = `head -n 1 > got; tr -cd k < got | wc -c; tr -d k < got | wc -c`;
    const script = `stty raw -echo opost; cat output; echo asked; until [ -e go ]; do sleep 0.02; done; ${read}`;
    const { terminal, lines, cwd } = start(script, output);
    await until(() => lines().includes('asked'));
    for (let sent = 0; sent < focusReports; sent++) terminal.input('\x1b[I');
    terminal.input(`${'k'.repeat(300_000)}\n`);
    writeFileSync(join(cwd, 'go'), '');
    await until(() => terminal.info.exit);
    const [, typed, replied] = lines().map(Number);
    expect(typed).toBe(300_000);
    expect(replied).toBeGreaterThan(TERMINAL_LIMITS.unreadReplyBytes - 10);
    // The system holds some as well.
    expect(replied).toBeLessThan(3 * TERMINAL_LIMITS.unreadReplyBytes);
  });

  test('sends overlong strings, which are passed over', async () => {
    const long = 'x'.repeat(200_000);
    const strings = ['\x1b]2;', '\x1b]9;', '\x1b]7501;', '\x1bP$q', '\x1b_'].map((opener) => `${opener}${long}\x1b\\`);
    const { terminal, lines } = await print(`\x1b]2;short\x07${strings.join('')}end`);
    expect(terminal.info.signals).toEqual({ title: 'short', output: expect.any(String), turns: 0 });
    expect(lines()).toEqual(['end']);
  });

  test('floods the clipboard: few copies are passed on, the last among them, and none that is too large', async () => {
    const copy = (text) => `\x1b]52;c;${btoa(text)}\x07`;
    const largest = 'y'.repeat(TERMINAL_LIMITS.copyBytes);
    const { copies } = await print(copy('x').repeat(20_000) + copy(largest) + copy(`${largest}zzz`));
    await until(() => copies.at(-1) === largest);
    expect(copies.length).toBeLessThan(1000);
  });

  test('makes the parser throw: its later output shows, and a view gets a snapshot', async () => {
    const { terminal, lines } = start(`read a; printf '\\033[z'; read b; echo after`);
    const log = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    onTestFinished(() => log.mockRestore());
    terminal.emulator.terminal.parser.registerCsiHandler({ final: 'z' }, () => {
      throw new Error('a fault');
    });
    const snapshots = [];
    const viewer = new Viewer(terminal.emulator, (message) => message.type && snapshots.push(message));
    terminal.viewers.add(viewer);
    viewer.setVisible(true);
    viewer.snapshotDrawn();
    terminal.input('\n');
    await until(() => snapshots.length > 1);
    viewer.dispose();
    terminal.input('\n');
    await until(() => lines().includes('after'));
    expect(log).toHaveBeenCalledWith(expect.stringContaining('a fault'));
  });

  test('erases up to the last cell of the screen, and its later output shows', async () => {
    expect((await print('before\x1b[999;999H\x1b[1J\x1b[Hafter')).lines()).toEqual(['after']);
  });
});

test('links without end keep the newest, and a reset lets go of all', () => {
  const emulator = new Emulator(COLS, ROWS, 1000);
  const { _oscLinkService: service, buffers } = coreOf(emulator.terminal);
  for (let at = 0; at < 3 * TERMINAL_LIMITS.links; at++) emulator.write(`\r${link(`https://a.test/${at}`, 'x')}`);
  emulator.write(link(`https://a.test/${'y'.repeat(TERMINAL_LIMITS.linkCharacters)}`, 'y'));
  expect(buffers.active.markers).toHaveLength(TERMINAL_LIMITS.links);
  expect(emulator.snapshot(true).data.match(/https:[\w./]+/g)).toEqual([
    `https://a.test/${3 * TERMINAL_LIMITS.links - 1}`,
  ]);
  emulator.write(`\x1bc\x1b]8;;https://a.test/open\x07${'never closed\r\n'.repeat(900)}`);
  expect(service._dataByLinkId.size).toBe(1);
  expect(buffers.active.markers.length).toBeLessThan(10);
});

test('a snapshot of costly cells leaves out the oldest rows, and links past a bound', () => {
  const [host, view] = [new Emulator(100, ROWS, 3000), new Emulator(100, ROWS, 3000)];
  const cell = (shade) => `\x1b[38;2;200;200;${shade};48;2;200;200;${shade}mx`;
  host.write(`${(cell(100) + cell(200)).repeat(49)}\x1b[m\r\n`.repeat(2000));
  const address = (name) => `https://a.test/${name.repeat(4000)}`;
  host.write((link(address('a'), 'a') + link(address('b'), 'b')).repeat(900));
  const { data } = host.snapshot(true);
  expect(data.length).toBeLessThan(TERMINAL_LIMITS.snapshotCharacters + 1000);
  view.write(data);
  const { lines } = view.screen(true);
  expect(lines.length).toBeGreaterThan(1500);
  expect(lines.length).toBeLessThan(2000);
  expect(lines).toEqual(host.screen(true).lines.slice(-lines.length));
});

test('a resize that xterm cannot rewrap still takes effect', () => {
  const emulator = new Emulator(4, 2, 30);
  emulator.write('漢'.repeat(4));
  emulator.terminal.resize(3, 2);
  emulator.write('\r\n');
  emulator.terminal.resize(4, 3);
  emulator.write('\x1b[3Hfour');
  expect(emulator.screen().lines[2]).toBe('four');
});

test('a hidden view holds a bounded number of resizes', () => {
  const sent = [];
  const viewer = new Viewer(new Emulator(COLS, ROWS, 0), (message) => sent.push(message.type));
  viewer.setVisible(true);
  viewer.setVisible(false);
  for (let at = 0; at < 10_000; at++) viewer.resized({ cols: COLS, rows: ROWS });
  viewer.setVisible(true);
  expect(sent).toEqual(['snapshot', 'snapshot']);
});
