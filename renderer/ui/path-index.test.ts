import { expect, test } from 'vitest';
import { seededRandom } from '../../e2e/support/random';
import { PathIndex } from './path-index';

test('a name counts before its folders, and letters in a row before letters in order', () => {
  const best = ['src/Cart.ts', 'src/cart-item.ts', 'my-cart.ts', 'cart/a.ts', 'chart.ts', 'c/a/r/t.ts'];
  const index = new PathIndex([...best.toReversed(), 'trac.ts', 'a]^\\(.ts']);
  expect(index.find('cart', 9)).toEqual(best);
  expect(index.find(']\\(', 9)).toEqual(['a]^\\(.ts']);
  expect(index.find('cartz', 9)).toEqual([]);
});

test('whatever was typed before, the few best are the first of all that have the letters in order', () => {
  const random = seededRandom(7);
  const below = (count: number) => Math.floor(random() * count);
  const word = (length: number) => Array.from({ length }, () => 'abcd/.'[below(6)]).join('');
  const paths = [...new Set(Array.from({ length: 400 }, () => word(2 + below(14))))];
  const index = new PathIndex(paths);
  let typed = 'a';
  for (let step = 0; step < 150; step++) {
    typed = below(5) < 3 ? typed + word(1) : typed.slice(0, 1 + below(typed.length));
    const all = new PathIndex(paths).find(typed, paths.length);
    const inOrder = new RegExp([...typed].map((each) => `[${each}]`).join('.*'));
    expect(all.toSorted()).toEqual(paths.filter((path) => inOrder.test(path)).sort());
    expect(index.find(typed, 5)).toEqual(all.slice(0, 5));
  }
});
