import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Draft } from './answering';
import { afterSending, applyEdits, checkGrowth, editsBetween, joinEdits } from './draft-edits';

const EMPTY = Draft.parse({});
const comment = (id, text = id) => ({ on: 'changes', id, text, quote: '' });
const word = fc.constantFrom('', 'a', 'ab', 'b', '$&', '__proto__');
const drafts = fc
  .record({
    text: word,
    fields: fc.dictionary(fc.constantFrom('x', 'y', 'constructor'), word, { noNullPrototype: true }),
    comments: fc.uniqueArray(fc.tuple(fc.constantFrom('1', '2', '3'), word), { selector: ([id]) => id }),
  })
  .map(({ comments, ...rest }) => ({ ...EMPTY, ...rest, comments: comments.map(([id, text]) => comment(id, text)) }));
const sorted = (draft) => ({ ...draft, comments: draft.comments.toSorted((a, b) => a.id.localeCompare(b.id)) });

test('edits give the draft that they were made from, joined or not, and a repeat changes nothing', () => {
  fc.assert(
    fc.property(drafts, drafts, drafts, (first, second, third) => {
      const edits = joinEdits(editsBetween(first, second), editsBetween(second, third));
      expect(sorted(applyEdits(first, editsBetween(first, second)))).toEqual(sorted(second));
      expect(sorted(applyEdits(applyEdits(first, edits), edits))).toEqual(sorted(third));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('two viewers who write at once both keep their comments and their words', () => {
  const steps = [
    [EMPTY, { ...EMPTY, text: 'rye', comments: [comment('1')] }],
    [EMPTY, { ...EMPTY, text: 'salt', comments: [comment('2')] }],
    [
      { ...EMPTY, text: 'rye' },
      { ...EMPTY, text: 'rye flour' },
    ],
  ];
  const draft = steps.reduce((all, [before, after]) => applyEdits(all, editsBetween(before, after)), EMPTY);
  expect([draft.text, draft.comments.map(({ id }) => id)]).toEqual(['rye flour\nsalt', ['1', '2']]);
});

test('only what went leaves the draft', () => {
  const sent = {
    ...EMPTY,
    text: 'Yes',
    fields: { a: '1', b: '2', other: '3' },
    comments: [comment('1'), comment('2')],
  };
  const now = {
    ...sent,
    text: 'Yes, and',
    fields: { ...sent.fields, b: '22' },
    comments: [comment('1'), comment('2', 'edited'), comment('3')],
  };
  const target = { kind: 'page', revision: 2, covered: { a: '1', b: '2' } };
  expect(afterSending(now, { target, draft: sent })).toEqual({
    text: ', and',
    fields: { b: '22', other: '3' },
    comments: [comment('2', 'edited'), comment('3')],
    images: [],
    sent: { revision: 2, fields: target.covered },
  });
});

test('a draft is held to an answer’s limits, and one that is past them may shrink', () => {
  const withField = (length) => ({ ...EMPTY, fields: { why: 'x'.repeat(length) } });
  expect(() => checkGrowth(EMPTY, withField(32_001))).toThrow('The field "why" has 32,001 characters');
  expect(() => checkGrowth(EMPTY, { ...EMPTY, text: 'é'.repeat(140_000) })).toThrow('over the limit of 256 KiB');
  expect(() => checkGrowth(withField(40_000), withField(39_999))).not.toThrow();
});
