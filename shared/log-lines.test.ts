import { expect, test } from 'vitest';
import { LogLines, plainLines, styledRuns } from './log-lines';

const LOG =
  '\x1b[31mred\x1b[0m\r\n10%\r100%\n\x1b]8;;https://x\x07link\x1b]8;;\x07\nold\n\x1b[1A\x1b[2Knew\n\x1b]52;c;aGk=\x07end';

test('a log reads as a terminal would leave it, wherever it is cut into pieces', () => {
  expect(plainLines(LOG)).toEqual(['red', '100%', 'link', 'new', 'end']);
  const whole = new LogLines();
  whole.write(LOG);
  for (let cut = 1; cut < LOG.length; cut++) {
    const pieces = new LogLines();
    for (const piece of [LOG.slice(0, cut), LOG.slice(cut)]) pieces.write(piece);
    expect(pieces.lines, `cut at ${cut}`).toEqual(whole.lines);
  }
});

test('a style holds from one line to the next', () => {
  const { runs, after } = styledRuns('a\x1b[1;38;5;200mb\x1b[22;48;2;1;2;3m', {});
  expect(runs).toEqual([
    { text: 'a', style: {} },
    { text: 'b', style: { isBold: true, color: 200 } },
  ]);
  expect(after).toMatchObject({ isBold: false, color: 200, background: [1, 2, 3] });
});
