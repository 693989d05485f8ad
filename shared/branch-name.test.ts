import { expect, test } from 'vitest';
import { branchNameFor, withPrefix } from './branch-name';

test.each([
  ['Please fix the basket’s totals, and then some more', 'fix-basket-totals'],
  ['Hi! Could you add discount codes to the checkout page for members?', 'add-discount-codes-checkout'],
  ['Refactor: split @src/cart/total.test.ts', 'refactor-split-total'],
  ['See https://example.invalid/a/b?c\n```\ncode\n```\nlogin loops', 'see-login-loops'],
  ['Do not round VAT', 'not-round-vat'],
  ['Internationalise authentication notifications everywhere', 'internationalise-authentication'],
  ['Исправь округление в корзине', 'исправь-округление-корзине'],
  ['合計の計算を修正してください', '合計-計算-修正'],
  ['x'.repeat(300), 'x'.repeat(32)],
  ['Please 🙏', 'task'],
])('a prompt gives a short name: %#', (prompt, name) => {
  expect(branchNameFor(prompt)).toBe(name);
});

test('a prefix never runs into the name', () => {
  expect(['', 'fix', 'fix/', 'fix-'].map((prefix) => withPrefix(prefix, 'tax'))).toEqual([
    'tax',
    'fix/tax',
    'fix/tax',
    'fix-tax',
  ]);
});
