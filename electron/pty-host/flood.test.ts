import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Emulator } from './emulator';
import { FloodTrimmer } from './flood';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function flooded(chunks: string[]) {
  const emulator = new Emulator(20, 4, 10);
  const parsed: string[] = [];
  const trimmer = new FloodTrimmer({
    linesToKeep: () => emulator.linesToFill,
    onHeld: () => {},
    push(output) {
      parsed.push(output);
      emulator.write(output);
    },
  });
  for (const chunk of chunks) trimmer.push(chunk);
  return { emulator, parsed };
}

/** Enough to count as a flood, and quick to parse. */
const LEAD_IN = '\0'.repeat(70_000);
const plain = fc.constantFrom(
  ...['\r\n', '\r\n', '\r\n', '\r\n', '\n', '\r', '\t', 'rye', 'a line that is too long for a row', '漢', 'e\u0301'],
  ...['\x1b[0m', '\x1b[m', '\x1b[1m', '\x1b[41m', '\x1b[4:3m', '\x1b[38;5;9m', '\x1b[39m', '\x1b[K', '\x1b[2K'],
);
const other = fc.constantFrom(
  ...[
    '\x1b[H',
    '\x1b[2;3r',
    '\x1b[r',
    '\x1b[?1049h',
    '\x1b[?1049l',
    '\x1b[?7l',
    '\x1b[4h',
    '\x1b[20h',
    '\x1b7',
    '\x1b8',
  ],
  ...[
    '\x1b(0',
    '\x0e',
    '\x1b[3A',
    '\x1b]8;;https://example.com\x07',
    '\x1b]0;',
    '\x07',
    '\x1b[1"q',
    '\x9b1m',
    '\x1b[?25l',
  ],
);
const stretch = fc.tuple(fc.array(other, { maxLength: 3 }), fc.array(plain, { maxLength: 400, size: 'max' }));

test('whatever is left out of a flood, the terminal ends as if it had been given every byte', () => {
  let trimmedRuns = 0;
  const property = fc.property(
    fc.array(stretch, { minLength: 1, maxLength: 3 }),
    fc.integer({ min: 1, max: 60 }),
    (stretches, size) => {
      const output = stretches.flat(2).join('');
      const { emulator, parsed } = flooded([LEAD_IN, ...(output.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [])]);
      vi.runAllTimers();
      const whole = new Emulator(20, 4, 10);
      whole.write(output);
      if (parsed.join('').length < LEAD_IN.length + output.length) trimmedRuns++;
      expect(emulator.snapshot(true)).toEqual(whole.snapshot(true));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(trimmedRuns).toBeGreaterThan(150);
});

test('ordinary output, and a query in a flood, are not held for a moment', () => {
  expect(flooded(['one\r\n', 'two']).parsed).toEqual(['one\r\n', 'two']);
  expect(flooded([LEAD_IN, 'one\x1b[', '6n']).parsed.slice(1)).toEqual(['one\x1b[', '6n']);
});
