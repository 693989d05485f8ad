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

test.each([
  ["Access to fetch at 'https://a.test/me?token=s3' from origin", "Access to fetch at 'https://a.test/me' from origin"],
  ["WebSocket connection to 'ws://localhost:1/?token=s3' failed", "WebSocket connection to 'ws://localhost:1/' failed"],
  ['GET /api/me?a=(b)&key=s3 failed', 'GET /api/me failed'],
  ['https://me:s3@a.test/back#access_token=s3', 'https://a.test/back'],
  ['at pay (http://localhost:1/Shop.jsx?t=17:7:12)', 'at pay (http://localhost:1/Shop.jsx:7:12)'],
  [`https://a.test/?jwt=${'s'.repeat(3000)} was blocked`, 'https://a.test/ was blocked'],
  ['Is it on/off? See #root and a?.b', 'Is it on/off? See #root and a?.b'],
])('an address in an error’s text loses its secrets: %#', (words, kept) => {
  const list = new ErrorList();
  list.add('console', words, '');
  expect(list.all[0]?.text).toBe(kept);
});
