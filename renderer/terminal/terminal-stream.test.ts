import { emulationOptions } from '@shared/terminal-options';
import xterm from '@xterm/xterm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { silenceQueries } from './silence-queries';
import { TerminalStream } from './terminal-stream';

/** The window's own build of xterm, on a stream whose other end is the test's. */
function openView() {
  const terminal = new xterm.Terminal({ cols: 10, rows: 3, logLevel: 'off', ...emulationOptions('linux') });
  silenceQueries(terminal);
  let ptyHost: MessagePort;
  vi.stubGlobal('window', { postMessage: (_message, _origin, ports) => ([ptyHost] = ports) });
  const stream = new TerminalStream(terminal, 'test');
  vi.unstubAllGlobals();
  onTestFinished(() => stream.close());
  const send = (...messages) => {
    for (const each of messages) ptyHost.postMessage(typeof each === 'string' ? new TextEncoder().encode(each) : each);
  };
  const lines = () => [0, 1, 2].map((row) => terminal.buffer.active.getLine(row).translateToString(true));
  return { terminal, send, lines };
}

test('a view resizes between the same two pieces of output as the PTY host', async () => {
  const { send, lines } = openView();
  const markLastColumn = '\x1b[99G|\r\n';
  send(markLastColumn, { type: 'resized', cols: 14, rows: 3 }, markLastColumn);
  await expect.poll(() => lines().map((line) => line.length)).toEqual([10, 14, 0]);
  send({ type: 'snapshot', cols: 6, rows: 3, data: markLastColumn, unfinished: '', isPastEdge: false });
  await expect.poll(() => lines().map((line) => line.length)).toEqual([6, 0, 0]);
});

test('a view replies to no control sequence', async () => {
  const { terminal } = openView();
  const replies = [];
  terminal.onData((reply) => replies.push(reply));
  const finals = Array.from({ length: 63 }, (_, at) => String.fromCharCode(0x40 + at));
  const sequences = ['', '?', '>', '=', '<'].flatMap((prefix) =>
    ['', 0, 1, 5, 6, 14, 16, 18, 21, 996, 2026].flatMap((number) =>
      ['', '$', ' '].flatMap((middle) => finals.map((final) => `\x1b[${prefix}${number}${middle}${final}`)),
    ),
  );
  await new Promise((done) => terminal.write(`${sequences.join('')}\x1bZ\x05\x1bP$qm\x1b\\\x1bP+q544e\x1b\\`, done));
  expect(replies).toEqual([]);
});
