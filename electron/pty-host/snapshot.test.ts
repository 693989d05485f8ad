import { BEGIN_SNAPSHOT, END_SNAPSHOT, moveCursorPastEdge, type StreamMessage } from '@shared/terminal-stream';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Emulator } from './emulator';
import { Viewer } from './viewer';
import { coreOf } from './xterm-internals';

const [COLS, ROWS, SCROLLBACK] = [20, 6, 50];

/** All that a user could see of a terminal, or that decides how it takes the next output. */
function stateOf({ terminal }: Emulator) {
  const core = coreOf(terminal);
  const rowsOf = (buffer: typeof terminal.buffer.normal) =>
    Array.from({ length: buffer.length }, (_, row) => {
      const line = buffer.getLine(row);
      const cells = Array.from({ length: terminal.cols }, (_, column) => {
        const cell = line?.getCell(column);
        if (!cell || cell.getWidth() === 0) return '';
        const background = `${cell.getBgColorMode()}:${cell.getBgColor()}`;
        if (!cell.getChars()) return background;
        const flags = [
          cell.isBold(),
          cell.isDim(),
          cell.isItalic(),
          cell.isUnderline(),
          cell.isInverse(),
          cell.isStrikethrough(),
        ];
        return `${cell.getChars()} ${cell.getFgColorMode()}:${cell.getFgColor()} ${background} ${flags.map((on) => +!!on).join('')}`;
      });
      return `${row > 0 && line?.isWrapped ? 'wrapped' : ''}|${cells.join('|')}`;
    });
  const { normal, active } = terminal.buffer;
  return {
    normal: rowsOf(normal),
    active: active.type === 'alternate' ? rowsOf(active) : undefined,
    cursor: [active.cursorX, active.cursorY, core.coreService.isCursorHidden],
    margins: [core.buffers.active.scrollTop, core.buffers.active.scrollBottom],
    modes: { ...terminal.modes, encoding: core.mouseStateService.activeEncoding },
  };
}

function play(view: Emulator, message: StreamMessage): void {
  if (message instanceof Uint8Array) view.write(Buffer.from(message).toString());
  else if (message.type === 'snapshot') {
    view.write(BEGIN_SNAPSHOT + message.data);
    if (message.isPastEdge) moveCursorPastEdge(view.terminal);
    view.write(END_SNAPSHOT + message.unfinished);
  }
}

const csi = (...endings: string[]) => fc.constantFrom(...endings).map((ending) => `\x1b[${ending}`);
const piece = fc.oneof(
  { weight: 6, arbitrary: fc.stringMatching(/^[a-z ]{1,30}$/) },
  { weight: 4, arbitrary: fc.constantFrom('\r\n', '\r\n', '\r', '\t') },
  { weight: 2, arbitrary: fc.constantFrom('😀', '👨‍👩‍👧', '❤️', '漢字', 'é', 'e\u0301') },
  {
    weight: 3,
    arbitrary: csi('0m', '1m', '2m', '3m', '4m', '7m', '9m', '22m', '31m', '94m', '44m', '38;5;200m', '48;2;1;2;3m'),
  },
  { weight: 2, arbitrary: csi('K', '1K', 'J', '2J', 'H', '3H', '6H', 'A', 'B', 'L', 'M') },
  { weight: 1, arbitrary: csi('?1049h', '?1049l', '?2004h', '?1002h', '?1006h', '?25l', '?25h', '?1h', '2;5r', 'r') },
);

/** More than a view may fall behind, and no change to the screen. */
const FLOOD = '\0'.repeat(300_000);

afterEach(() => vi.useRealTimers());

test('a view that skips ends with the same screen and scrollback as one that saw every byte', () => {
  vi.useFakeTimers();
  const step = fc.record({
    output: fc.array(piece, { maxLength: 25 }),
    event: fc.constantFrom('none', 'flood', 'hide', 'show', 'wait'),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
      const [host, view] = [0, 1].map(() => new Emulator(COLS, ROWS, SCROLLBACK)) as [Emulator, Emulator];
      const viewer: Viewer = new Viewer(host, (message) => {
        play(view, message);
        viewer.snapshotDrawn();
      });
      const output = (data: string): void => {
        host.write(data);
        viewer.output(data);
      };
      for (const { output: pieces, event } of steps) {
        output(pieces.join(''));
        if (event === 'flood') viewer.output(FLOOD);
        else if (event === 'wait') vi.advanceTimersByTime(200);
        else if (event !== 'none') viewer.setVisible(event === 'show');
      }
      viewer.setVisible(true);
      vi.runAllTimers();
      expect(stateOf(view)).toEqual(stateOf(host));
    }),
    { seed: 20_261_225, numRuns: 1500 },
  );
});

test('a view that is slow to reply gets one picture during a flood, and one more as soon as that ends', () => {
  vi.useFakeTimers();
  const [host, view] = [0, 1].map(() => new Emulator(COLS, ROWS, SCROLLBACK));
  let pictures = 0;
  const viewer = new Viewer(host, (message) => {
    pictures++;
    play(view, message);
  });
  host.write('flood\r\n'.repeat(2 * ROWS));
  viewer.setVisible(true);
  for (let burst = 0; burst < 100; burst++) {
    viewer.output(FLOOD);
    vi.advanceTimersByTime(2);
  }
  expect(pictures).toBe(1);
  host.write('$');
  viewer.output('$');
  vi.advanceTimersByTime(10);
  expect([pictures, view.screen().lines.at(-1)]).toEqual([2, '$']);
});

test('a flood that is too fast to read is drawn seldom, and a slower one in every frame', () => {
  vi.useFakeTimers();
  let pictures = 0;
  const viewer: Viewer = new Viewer(new Emulator(COLS, ROWS, SCROLLBACK), () => {
    pictures++;
    viewer.snapshotDrawn();
  });
  viewer.setVisible(true);
  const picturesInASecondOf = (output: string): number => {
    pictures = 0;
    for (let burst = 0; burst < 500; burst++) {
      viewer.output(output);
      vi.advanceTimersByTime(2);
    }
    return pictures;
  };
  expect(picturesInASecondOf(FLOOD)).toBeOneOf([7, 8]);
  expect(picturesInASecondOf(FLOOD.slice(0, 1000))).toBeOneOf([29, 30]);
});

test('a snapshot taken in the middle of an escape sequence is finished by the output that follows', () => {
  const [host, view] = [new Emulator(COLS, ROWS, 0), new Emulator(COLS, ROWS, 0)];
  host.write('a\x1b[38;2;1');
  host.write(';2');
  play(view, { type: 'snapshot', cols: COLS, rows: ROWS, ...host.snapshot(true) });
  for (const each of [host, view]) each.write(';3mb');
  expect(view.screen().lines[0]).toBe('ab');
  expect(stateOf(view)).toEqual(stateOf(host));
});

test('a snapshot keeps links, line drawing and the saved cursor', () => {
  const [host, view] = [new Emulator(COLS, ROWS, 0), new Emulator(COLS, ROWS, 0)];
  host.write('\x1b]8;;https://example.com\x07here\x1b]8;;\x07\x1b(0\x1b[3;3H\x1b7\x1b[H');
  view.write(host.snapshot(true).data);
  expect(view.snapshot(true).data).toContain('\x1b]8;;https://example.com\x1b\\');
  view.write('\x1b[2Hq\x1b8X');
  expect(view.screen().lines.slice(0, 3)).toEqual(['here', '─', '  X']);
});

test('a snapshot keeps the modes that were saved with the cursor apart from those in force', () => {
  const [host, view] = [new Emulator(COLS, ROWS, 0), new Emulator(COLS, ROWS, 0)];
  host.write('\x1b[2;5r\x1b[?6h\x1b[?7l\x1b(0\x1b[2;3H\x1b7\x1b[?6l\x1b[?7h\x1b(B');
  view.write(host.snapshot(true).data);
  expect(stateOf(view)).toEqual(stateOf(host));
  for (const each of [host, view]) each.write('q\x1b8q');
  expect(view.screen().lines.slice(0, 3)).toEqual(['q', '', '  ─']);
  expect(stateOf(view)).toEqual(stateOf(host));
});

test('emoji and CJK take two cells', () => {
  for (const text of ['😀', '👨‍👩‍👧', '❤️', '漢']) {
    const emulator = new Emulator(COLS, ROWS, 0);
    emulator.write(text);
    expect(emulator.screen().cursor.x, text).toBe(2);
  }
});
