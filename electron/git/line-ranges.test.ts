import { expect, test } from 'vitest';
import { editsIn, moveRange } from './line-ranges';

// The comment is on lines 5 and 6.
test.each([
  ['lines added above', '@@ -1,0 +2,3 @@', 7, 9, false],
  ['lines added just above and just below', '@@ -4,0 +5 @@\n@@ -6,0 +8 @@', 5, 7, false],
  ['lines removed above', '@@ -1,2 +0,0 @@', 2, 4, false],
  ['a line added between them', '@@ -5,0 +6 @@', 4, 7, true],
  ['one of them made into three, after an insertion', '@@ -0,0 +1 @@\n@@ -6 +7,3 @@', 5, 9, true],
  ['both removed', '@@ -4,4 +3,0 @@', 3, 3, true],
  ['the whole file written anew', '@@ -1,20 +1,30 @@', 4, 6, true],
  ['the whole file made shorter than their place', '@@ -1,20 +1,2 @@', 1, 2, true],
])('%s', (_what, hunks, start, end, isChanged) => {
  expect(moveRange({ start: 4, end: 6 }, editsIn(hunks))).toEqual({ start, end, isChanged });
});

test('the gap that removed lines left has changed when they are put back', () => {
  expect(moveRange({ start: 4, end: 4 }, editsIn('@@ -4,0 +5,2 @@'))).toEqual({ start: 4, end: 6, isChanged: true });
  expect(moveRange({ start: 4, end: 4 }, editsIn('@@ -1,0 +2 @@'))).toEqual({ start: 5, end: 5, isChanged: false });
});
