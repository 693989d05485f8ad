import { Draft } from '@shared/answering';
import { expect, test } from 'vitest';
import { fieldsAfterEdits, fieldsWithout, stillUnplaced } from './draft-fields';

const draft = Draft.parse({ fields: { gone: 'kept' }, sent: { revision: 2, fields: { why: 'rye', days: ['Mon'] } } });

test('a late report of what has just been sent does not return it to the draft', () => {
  expect(fieldsAfterEdits(draft, 2, { why: 'rye', days: ['Mon'] })).toEqual({ gone: 'kept' });
  expect(fieldsAfterEdits(draft, 2, { why: 'rye!', days: ['Mon'] })).toEqual({ gone: 'kept', why: 'rye!' });
});

test('on a later revision, the same words are a draft again', () => {
  expect(fieldsAfterEdits(draft, 3, { why: 'rye' })).toEqual({ gone: 'kept', why: 'rye' });
});

test('a value with no place is named until it is replaced, and discarding it leaves the rest', () => {
  const entered = Draft.parse({ fields: { cache: 'sqlite', days: ['Mon', 'Sun'], gone: 'words', size: 'M' } });
  const unplaced = { cache: ['sqlite'], days: ['Sun'], gone: ['words'], size: ['XL'] };
  expect(stillUnplaced(entered, unplaced)).toEqual([
    ['cache', ['sqlite']],
    ['days', ['Sun']],
    ['gone', ['words']],
  ]);
  expect(fieldsWithout(entered, unplaced, { cache: [], days: ['Mon'] })).toEqual({
    cache: [],
    days: ['Mon'],
    size: 'M',
  });
});
