import { expect, test } from 'vitest';
import { draftMessage, draftSquashMessage } from './commit-message';

test.each([
  ['Round the total.', 'Round the total'],
  ['# Round the total\n\nIt is a cent off.\n# Not a comment', 'Round the total\n\nIt is a cent off.\n# Not a comment'],
  [
    'Make the tokenizer of the log viewer keep its ids stable across stream chunks of any size',
    'Make the tokenizer of the log viewer keep its ids stable across stream\n\nchunks of any size',
  ],
  [
    'Fix the rounding in cart.ts, e.g. for VAT. It is a cent off whenever two discounts apply.',
    'Fix the rounding in cart.ts, e.g. for VAT\n\nIt is a cent off whenever two discounts apply.',
  ],
  [
    'Round every total in the basket to the cent, so that the receipt agrees with the card machine',
    'Round every total in the basket to the cent\n\nso that the receipt agrees with the card machine',
  ],
  [
    'Show every allergen label printed beside each product on the shelves of the northern shop',
    'Show every allergen label printed beside each product on the shelves\n\nof the northern shop',
  ],
  [`https://shop.invalid/${'x'.repeat(60)} is down`, `topic\n\nhttps://shop.invalid/${'x'.repeat(60)} is down`],
  [`${'合計を丸める'.repeat(5)}。${'レシート'.repeat(20)}`, `${'合計を丸める'.repeat(5)}\n\n${'レシート'.repeat(20)}`],
  ['レシート'.repeat(20), `${'レシート'.repeat(18)}\n\n${'レシート'.repeat(2)}`],
  ['', ''],
])('a message is drafted from the prompt: %#', (prompt, message) => {
  expect(draftMessage(prompt, 'topic')).toBe(message);
});

test('no word of any prompt is cut or lost, and no subject is too long', () => {
  const words = [
    'the',
    'and',
    'cart.ts',
    'total,',
    'now.',
    'Why?',
    '🥐🥐',
    'naïve',
    'x'.repeat(40),
    'of',
    'a:',
    '\n',
    '—',
  ];
  let seed = 27;
  const below = (bound: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % bound;
  };
  const wordsOf = (text: string) => text.split(/\s+/).flatMap((word) => word.replace(/[.,:—]$/, '') || []);
  for (let round = 0; round < 3000; round++) {
    const prompt = ['Fix', ...Array.from({ length: below(40) }, () => words[below(words.length)])].join(' ');
    const message = draftMessage(prompt, 'topic');
    const [subject, gap = ''] = message.split('\n');
    expect([subject.length <= 72, gap, wordsOf(message)], prompt).toEqual([true, '', wordsOf(prompt)]);
  }
});

test('a squash keeps the message of a single commit, and lists the subjects of several', () => {
  expect(draftSquashMessage(['Round\n\nWhy.'], 'Prompt')).toBe('Round\n\nWhy.');
  expect(draftSquashMessage(['Prompt', 'Test it\n\nHow.'], 'Prompt\n\nMore.')).toBe('Prompt\n\nMore.\n\n- Test it');
  expect(draftSquashMessage(['Round', 'Test it'], '')).toBe('Round\n\n- Test it');
});
