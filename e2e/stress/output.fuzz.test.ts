import { Status } from '@shared/session';
import { boundOutput } from '@shared/terminal-bounds';
import { TERMINAL_COLORS } from '@shared/terminal-colors';
import { TERMINAL_LIMITS } from '@shared/terminal-limits';
import { emulationOptions } from '@shared/terminal-options';
import { StreamEvent } from '@shared/terminal-stream';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { claudeInputBox } from '../../electron/agents/claude/input-box';
import { codexInputBox } from '../../electron/agents/codex/input-box';
import { parseTitle } from '../../electron/agents/codex/title';
import { bounded } from '../../electron/agents/observation';
import { opencodeInputBox } from '../../electron/agents/opencode/input-box';
import { guessedState, reportedState } from '../../electron/agents/program-status';
import { Emulator } from '../../electron/pty-host/emulator';
import { Screen, Signals } from '../../electron/pty-host/protocol';
import { replyToQueries } from '../../electron/pty-host/queries';
import { SignalTracker } from '../../electron/pty-host/signal-tracker';
import { coreOf } from '../../electron/pty-host/xterm-internals';

const CASES = Number(process.env.SOAK_SEQUENCES ?? 300);
const SEED = Number(process.env.SOAK_SEED ?? 1);
const SCROLLBACK = 30;
const STATES = [undefined, 'idle', 'working', 'needs-you', 'error'];

const oneOf = fc.constantFrom;
const joined = (...parts) => fc.tuple(...parts).map((each) => each.join(''));
const repeated = (part, counts) => fc.tuple(part, oneOf(...counts)).map(([text, count]) => text.repeat(count));

const count = oneOf('', 0, 1, 1, 2, 3, 4, 6, 7, 18, 22, 23, 38, 47, 1049, 65_536, 999_999_999, '9'.repeat(30), '4:3');
const csi = joined(
  oneOf('\x1b[', '\x1b[', '\x1b[', '\x1b[?', '\x1b[>', '\x9b'),
  fc.array(count, { maxLength: 3 }).map((counts) => counts.join(';')),
  oneOf(...'@ABCDEFGHIJKLMPSTXZ^`abcdefghlmnqrstu', ' @', ' A', ' q', "'}", "'~", '$p', '!p', '"q'),
);
const hugeCount = joined(
  oneOf('', 'x', '漢', '👨‍👩‍👧'),
  oneOf('\x1b[999999999'),
  oneOf(...'ST^LMb@PXIZ', ' @', ' A', "'}", "'~"),
);
const word = fc.oneof(
  oneOf('constructor', '__proto__', 'toString', 'working', 'blocked', 'error', 'auth', '?', '1e999', 'G1sySg=='),
  fc.string({ unit: 'binary', maxLength: 12 }),
  repeated(oneOf('9', 'QUJD', ' ', '😀', '?;'), [300, 9000]),
);
const string = joined(
  fc.oneof(
    joined(oneOf('\x1b]7501;state='), word, oneOf(':kind=', ':msg=', ':id='), word),
    joined(oneOf('\x1b]7501;state=blocked:kind=', '\x1b]2;⠼ Working | 01a2ab9e-f80a-7b63-8042-dcc0e... | '), word),
    joined(
      oneOf('\x1b]', '\x9d'),
      oneOf(0, 2, 4, '4;1', 8, '8;', '8;id=a', 9, 10, 12, 52, 104, 7501),
      oneOf(';'),
      word,
    ),
    joined(oneOf('\x1bP$q', '\x1bP', '\x1b_', '\x1b^', '\x1bX'), word),
  ),
  oneOf('\x07', '\x1b\\', '\x1b\\', '\x18', ''),
);
const text = fc.oneof(
  oneOf('\r\n', '\r\n', '\t', '\b', '\x07', '\x0e', 'plain text', '漢字', '❤️', '🇯🇵', '\u200d', '\u0600'),
  oneOf('────\r\n', '❯ ', '› ', '┃ \r\n', '╹▀▀', '\x1b[999;999H'),
  joined(oneOf('\x1b'), oneOf(...'78DEHMc', '#8', '(0')),
  joined(oneOf('', 'e', '👩'), repeated(oneOf('\u0301', '\u200d👩', '\u1100'), [3, 200]), oneOf('', '\ufe0f')),
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.string({ unit: 'binary-ascii', maxLength: 20 }),
);
const size = fc.record({ cols: fc.integer({ min: 2, max: 40 }), rows: fc.integer({ min: 1, max: 12 }) });
const step = fc.record({
  pieces: fc.array(fc.oneof(text, text, csi, csi, hugeCount, string), { maxLength: 20, size: 'max' }),
  cutAt: fc.nat(),
  resize: fc.option(size, { freq: 2 }),
});

/** Counts xterm's writes to a cell and steps to a tab stop, and throws at zero so that a failure is not a hang. */
let workLeft = Number.POSITIVE_INFINITY;
const buffer = coreOf(new Emulator(2, 1, 0).terminal).buffers.active;
for (const [instance, names] of [
  [buffer.lines.get(0), ['setCell', 'setCellFromCodepoint', 'addCodepointToCell']],
  [buffer, ['nextStop', 'prevStop']],
]) {
  const prototype = Object.getPrototypeOf(instance);
  for (const name of names) {
    const original = prototype[name];
    prototype[name] = function (...args) {
      if (--workLeft < 0) throw new Error('This output took more work than the screen can show.');
      return original.apply(this, args);
    };
    afterAll(() => void Object.assign(prototype, { [name]: original }));
  }
}

function rethrow(error) {
  throw error;
}

/** The window's own build of xterm, set up as the view does it. */
async function viewMaker() {
  const [xterm, { UnicodeGraphemesAddon }] = await Promise.all([
    import('@xterm/xterm'),
    import('@xterm/addon-unicode-graphemes'),
  ]);
  return ({ cols, rows }) => {
    const { Terminal } = xterm.Terminal ? xterm : xterm.default;
    const view = new Terminal({
      cols,
      rows,
      scrollback: SCROLLBACK,
      logLevel: 'off',
      ...emulationOptions(process.platform),
    });
    view.loadAddon(new UnicodeGraphemesAddon());
    boundOutput(view, rethrow);
    return view;
  };
}

function cellsOf(terminal) {
  const { lines } = coreOf(terminal).buffers.active;
  return Array.from({ length: lines.length }, (_, row) =>
    Array.from({ length: terminal.cols }, (_, column) => lines.get(row).getString(column)),
  );
}

function expectSoundSignals(signals) {
  Signals.parse(signals);
  expect(JSON.stringify(signals).length).toBeLessThan(40_000);
  const { state, name } = parseTitle(signals.title);
  for (const observation of [reportedState(signals), guessedState(signals), { state, title: name }]) {
    expect(STATES).toContain(observation.state);
    expect(['string', 'undefined']).toContain(typeof observation.detail);
    const { detail = '', title = '' } = bounded(observation);
    expect(Math.max(detail.length, title.length)).toBeLessThanOrEqual(TERMINAL_LIMITS.reportedCharacters);
    expect(detail + title).not.toContain('\x1b');
  }
}

function expectSoundScreen(emulator) {
  const screen = Screen.parse(emulator.screen(true));
  for (const read of [claudeInputBox, codexInputBox, opencodeInputBox]) {
    expect(['string', 'undefined']).toContain(typeof read(screen));
  }
  const { cols, rows } = emulator.terminal;
  const longest = Math.max(...cellsOf(emulator.terminal).flatMap((row) => row.map((cell) => cell.length)));
  // The last code point may be a surrogate pair, and one that widens the cell may follow it.
  expect(longest).toBeLessThanOrEqual(TERMINAL_LIMITS.cellCharacters + 3);
  expect(screen.lines.length).toBeLessThanOrEqual(rows + SCROLLBACK);
  const snapshot = StreamEvent.parse({ type: 'snapshot', cols, rows, ...emulator.snapshot(true) });
  expect(snapshot.data.length).toBeLessThan(TERMINAL_LIMITS.snapshotCharacters);
  expect(snapshot.unfinished.length).toBeLessThan(6 * TERMINAL_LIMITS.stringCharacters);
}

test('no output makes the host throw, overwork, swell or differ from the view', {
  timeout: 60_000 + CASES * 100,
}, async () => {
  const newView = await viewMaker();
  const property = fc.property(size, fc.array(step, { minLength: 1, maxLength: 5 }), (first, steps) => {
    const host = new Emulator(first.cols, first.rows, SCROLLBACK, rethrow);
    const view = newView(first);
    const { terminal } = host;
    let replied = 0;
    replyToQueries(
      terminal,
      () => TERMINAL_COLORS.dark,
      (reply) => {
        replied += reply.length;
      },
    );
    const tracker = new SignalTracker(terminal, () => {});
    let printed = 0;
    try {
      for (const { pieces, cutAt, resize } of steps) {
        for (const piece of pieces) {
          const cells = terminal.cols * terminal.rows;
          // In insert mode each character shifts its row, and each control character may start a row.
          const perCharacter = 2 * terminal.cols + 4;
          workLeft = (piece.length + cells) * perCharacter;
          // The host's output queue never cuts a surrogate pair.
          const anywhere = cutAt % (piece.length + 1);
          const cut = piece.codePointAt(anywhere - 1) > 0xffff ? anywhere + 1 : anywhere;
          host.write(piece.slice(0, cut));
          host.write(piece.slice(cut));
          workLeft = Number.POSITIVE_INFINITY;
          printed += piece.length;
        }
        coreOf(view)._writeBuffer.writeSync(pieces.join(''));
        if (resize) for (const each of [terminal, view]) each.resize(resize.cols, resize.rows);
        expect(cellsOf(view).join('\n')).toBe(cellsOf(terminal).join('\n'));
        expect(replied).toBeLessThanOrEqual(20 * printed);
        expectSoundSignals(tracker.signals);
        expectSoundScreen(host);
      }
    } finally {
      workLeft = Number.POSITIVE_INFINITY;
      for (const each of [terminal, view]) each.dispose();
    }
  });
  fc.assert(property, { numRuns: CASES, seed: SEED });
});

test('whatever figures an agent reports, the status can be stored and read back', () => {
  const number = fc.oneof(fc.double(), fc.nat(), oneOf(Number.POSITIVE_INFINITY, Number.NaN));
  const status = fc.record({
    model: word,
    context: fc.record({ usedTokens: number, windowTokens: number, usedPercent: number }),
    quotas: fc.array(fc.record({ windowMinutes: number, leftPercent: number, resetsAt: word })),
    costUsd: number,
    updatedAt: word,
  });
  const property = fc.property(status, (reported) => {
    const { state, status: kept } = bounded({ state: 'idle', status: reported });
    const stored = JSON.stringify(kept);
    expect([state, Status.safeParse(JSON.parse(stored)).error]).toEqual(['idle', undefined]);
    expect(stored.length).toBeLessThan(8000);
  });
  fc.assert(property, { numRuns: CASES, seed: SEED });
});
