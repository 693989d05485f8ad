import { expect, test } from 'vitest';
import { sortedOrder } from './cell-order';

const sorted = (column: string[], direction: 1 | -1) => sortedOrder(column, direction).map((at) => column[at]);

test.each([
  [['−12', '-3.5', '1e-5', '.25', '0.5', '9', '1,200']],
  [['($40)', '-$5', '$9.99', '~$80', '$1,200.50', '$3k', '$1.2M']],
  [['0,125', '1,25', '1,5', '900', '1.200,50']],
  [['40 µs', '900 ms', '1.2 s', '3 min', '2 h']],
  [['800 KB', '2 MB', '1.5 GB']],
  [['2026-12-31', '2027-01-04', '2027-02-01']],
  [['31 Dec 2026', 'Jan 4, 2027', 'February 2027']],
  [['12/31/2026', '1/4/2027', '2/1/2027']],
  [['31/12/2026', '04/01/2027', '01/02/2027']],
  [['04.01.2027', '01.02.2027']],
  [['1.2', '1.9', '1.9.1', '1.10', '1.10.2']],
  [['apple', 'Banana', 'item 2', 'item 10']],
])('%j is in order', (column) => {
  expect(sorted(column.toReversed(), 1)).toEqual(column);
  expect(sorted(column, -1)).toEqual(column.toReversed());
});

test('either way, words follow amounts, empty cells are last, and equal cells keep their order', () => {
  expect(sorted(['—', 'never', '2', '10'], 1)).toEqual(['2', '10', 'never', '—']);
  expect(sorted(['—', 'never', '2', '10'], -1)).toEqual(['10', '2', 'never', '—']);
  expect(sortedOrder(['a', 'b', 'a'], -1)).toEqual([1, 0, 2]);
});
