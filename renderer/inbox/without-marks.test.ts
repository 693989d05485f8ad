import { expect, test } from 'vitest';
import { withoutMarks } from './without-marks';

test.each([
  ['Added **slug** in `lib/slug.js`.', 'Added slug in lib/slug.js.'],
  ['## Done\n\nSee [the *new* notes](notes.md).\n\n```sh\nnpm test\n```', 'Done\nSee the new notes.\nnpm test'],
  ['**Run `a*b*`** now', 'Run a*b* now'],
  [
    'snake_case_name, __init__.py, 2 * 3 * 4 and src/*.ts, lib/*',
    'snake_case_name, __init__.py, 2 * 3 * 4 and src/*.ts, lib/*',
  ],
])('%j reads as %j', (markdown, words) => {
  expect(withoutMarks(markdown)).toBe(words);
});
