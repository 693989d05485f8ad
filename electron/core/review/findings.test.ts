import { expect, test } from 'vitest';
import { findingsIn } from './findings';

const read = (reply: string) =>
  findingsIn(reply, {
    root: '/work/shop',
    snapshot: 'tree',
    by: 'Codex',
    linesOf: async (path) =>
      ['src/cart.ts', 'my notes.md'].includes(path) ? ['one\n', 'two\n', 'three\n'] : undefined,
  });

test.each([
  'src/cart.ts:2: Off by one',
  '- `src/cart.ts:2` — Off by one',
  '1. **src/cart.ts:2**: Off by one',
  '* [P1] ./src/cart.ts:2:7 - Off by one',
  '[cart.ts](/work/shop/src/cart.ts:2) Off by one',
  '### src/cart.ts#L2\r\n\r\nOff by one\r\n',
])('%j is a finding on its line', async (reply) => {
  expect(await read(reply)).toMatchObject([
    { by: 'Codex', file: 'src/cart.ts', line: 2, endLine: 2, quote: 'two', text: 'Off by one' },
  ]);
});

test('nothing of a reply is lost: its opening, a place that does not exist, or a line past the end', async () => {
  const findings = await read(
    'Two things.\nmy notes.md:2-9: Unclear\nSee also gone.ts:4\nhttp://shop.test:80 shows it\ngone.ts:4: here\nsrc/cart.ts:70: No test',
  );
  expect(findings.map(({ file, line, endLine, text }) => [file, line, endLine, text])).toEqual([
    [undefined, undefined, undefined, 'Two things.'],
    ['my notes.md', 2, 3, 'Unclear\nSee also gone.ts:4\nhttp://shop.test:80 shows it'],
    [undefined, undefined, undefined, 'gone.ts:4: here'],
    ['src/cart.ts', undefined, undefined, 'No test'],
  ]);
});
