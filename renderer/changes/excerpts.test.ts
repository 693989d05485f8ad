import { expect, test } from 'vitest';
import { withExcerpts } from './excerpts';

const HUNK = '@@ -10,2 +10,3 @@\n ten\n+eleven\n twelve\n';
const at = (line: number, ...excerpt: string[]) => ({ file: 'a', side: 'new', line, excerpt });

test('lines that no hunk shows are added in order, with the old file’s numbers, and none twice', () => {
  expect(
    withExcerpts(HUNK, [
      at(20, 'twenty'),
      at(13, 'twelve\n', 'thirteen\n'),
      at(11, 'eleven\n'),
      at(2, 'two\n'),
      at(2, 'two\n'),
    ]),
  ).toBe(
    `@@ -2,1 +2,1 @@\n two\n${HUNK}@@ -12,1 +13,1 @@\n thirteen\n@@ -19,1 +20,1 @@\n twenty\n\\ No newline at end of file\n`,
  );
});

test('a file with no change shows only those lines', () => {
  expect(withExcerpts('', [at(4, 'three\n', 'four\n')])).toBe('@@ -3,2 +3,2 @@\n three\n four\n');
});
