import { expect, test } from 'vitest';
import { pathInAddress, pathsIn } from './path-links';

test.each([
  ['see src/cart.ts:42.', 'src/cart.ts:42', 'src/cart.ts', 42],
  ['    at total (/work/shop/cart.js:10:5)', '/work/shop/cart.js:10:5', '/work/shop/cart.js', 10, 5],
  ['● Update(src/cart.ts)', 'src/cart.ts', 'src/cart.ts'],
  ['src/cart.ts(12,7): error', 'src/cart.ts(12,7)', 'src/cart.ts', 12, 7],
  ['src/cart.ts(12): error', 'src/cart.ts(12)', 'src/cart.ts', 12],
  ['File "my shop/cart.py", line 3, in total', 'my shop/cart.py", line 3', 'my shop/cart.py', 3],
  ['in `app/(shop)/[id]/page.tsx:3-9`', 'app/(shop)/[id]/page.tsx:3-9', 'app/(shop)/[id]/page.tsx', 3],
  ['日本 café/menü.md#L4, then', 'café/menü.md#L4', 'café/menü.md', 4],
  ['Makefile:4: missing', 'Makefile:4', 'Makefile', 4],
  ['C:\\shop\\cart.ts:9', 'C:\\shop\\cart.ts:9', 'C:\\shop\\cart.ts', 9],
  ['/work/my project/src/tax.ts:14', '/work/my project/src/tax.ts:14', '/work/my project/src/tax.ts', 14],
  ['Read(~/my old shop/tax.ts) now', '~/my old shop/tax.ts', '~/my old shop/tax.ts'],
  ['C:\\Jo Li\\tax.ts(3,1): error', 'C:\\Jo Li\\tax.ts(3,1)', 'C:\\Jo Li\\tax.ts', 3, 1],
  ['/work/a.ts and /work/b.ts', '/work/a.ts', '/work/a.ts'],
  ['it’s in README.md!', 'README.md', 'README.md'],
])('%s', (text, link, path, line?, column?) => {
  const [found] = pathsIn(text);
  expect([text.slice(found.start, found.end), found.path, found.line, found.column]).toEqual([
    link,
    path,
    line,
    column,
  ]);
});

test('words, numbers and addresses are no paths', () => {
  expect(pathsIn('Done at 12:30 with 1.5 of https://example.com/a.ts')).toEqual([]);
});

test.each([
  ['src/my%20cart.ts:42', { path: 'src/my cart.ts', line: 42 }],
  ['cart.ts:42', { path: 'cart.ts', line: 42 }],
  ['file://laptop/work/cart.ts#L3', { path: '/work/cart.ts', line: 3 }],
  ['docs/a.md#usage', { path: 'docs/a.md' }],
  ['javascript:alert(1)', undefined],
  ['//example.com/a', undefined],
  ['100%', undefined],
])('the address %s', (address, place) => expect(pathInAddress(address)).toEqual(place));
