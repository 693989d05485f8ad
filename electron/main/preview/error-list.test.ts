import { expect, test } from 'vitest';
import { ErrorList } from './error-list';

test('errors are counted, cut and bounded, and lose the queries of their addresses', () => {
  const list = new ErrorList();
  for (const token of ['a', 'b']) list.add('request', 'GET answered 500', `http://localhost:1/api?token=${token}`);
  for (let count = 0; count < 1000; count++) list.add('console', `${count} ${'x'.repeat(5000)}`, '');
  const { all } = list;
  expect(all[0]).toEqual({ kind: 'request', text: 'GET answered 500', url: 'http://localhost:1/api', count: 2 });
  expect([all.length, all.reduce((sum, { count }) => sum + count, 0)]).toEqual([31, 1002]);
  expect(JSON.stringify(all).length).toBeLessThan(21_000);
});
