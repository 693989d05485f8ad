import { Draft } from '@shared/page';
import { expect, test } from 'vitest';
import { fieldsAfterEdits } from './draft-fields';

const draft = Draft.parse({ fields: { gone: 'kept' }, sent: { revision: 2, fields: { why: 'rye', days: ['Mon'] } } });

test('a late report of what has just been sent does not return it to the draft', () => {
  expect(fieldsAfterEdits(draft, 2, { why: 'rye', days: ['Mon'] })).toEqual({ gone: 'kept' });
  expect(fieldsAfterEdits(draft, 2, { why: 'rye!', days: ['Mon'] })).toEqual({ gone: 'kept', why: 'rye!' });
});

test('on a later revision, the same words are a draft again', () => {
  expect(fieldsAfterEdits(draft, 3, { why: 'rye' })).toEqual({ gone: 'kept', why: 'rye' });
});
