import { mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import { expect, test } from 'vitest';
import type { FileEdit } from '../../agents/ask-edit';
import { cardOf } from './permission-card';

function fileWith(content?: string | Buffer): string {
  const path = join(mkdtempSync(join(tmpdir(), 'card')), 'menu.txt');
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

async function show(...edits: FileEdit[]) {
  const card = await cardOf({ id: 'a', kind: 'permission', title: '', answerable: true, edits });
  return { ...card, text: card.details.map(({ label = '', text }) => `${label}\n${text}`).join('\n') };
}

test.for([
  ['a new file', undefined, 'oat\n', 'Create a file', /new\n@@.*\n\+oat$/],
  ['a shorter text', 'oat\nrye\n', 'oat\n', 'Overwrite a file', /overwritten\n@@.*\n oat\n-rye$/],
  ['nothing', 'oat\nrye\n', '', 'Overwrite a file', /emptied\n@@.*\n-oat\n-rye$/],
  ['the same text', 'oat\n', 'oat\n', 'Overwrite a file', /stays the same/],
  ['other line endings', 'oat\r\n', 'oat\n', 'Overwrite a file', /-oat\r\n\+oat$/],
  ['over many lines', 'rye\n'.repeat(3000), 'oat\n', 'Overwrite a file', /overwritten\n(-rye\n){3000}\+oat$/],
  ['over a binary file', Buffer.from([0, 255]), 'oat', 'Overwrite a file', /would be lost.*not UTF-8.*\+oat$/s],
  ['over a long file', 'rye\n'.repeat(200_000), 'oat', 'Overwrite a file', /would be lost.*too long.*\+oat$/s],
  [
    'over a huge file',
    'x'.repeat(LIMITS.comparedFileBytes + 1),
    'oat',
    'Overwrite a file',
    /would be lost.*over the limit/,
  ],
] as const)('writing %s', async ([, before, content, heading, text]) => {
  const card = await show({ type: 'write', path: fileWith(before), content });
  expect(card).toMatchObject({ heading, text: expect.stringMatching(text), isTooLong: false });
});

test('what cannot be read is not taken for a new file', async () => {
  const card = await show({ type: 'write', path: join(fileWith(), '..'), content: 'oat' });
  expect([card.heading, card.text]).toEqual(['Overwrite a file', expect.stringContaining('cannot be read')]);
});

test('the digest changes with a file that is not shown', async () => {
  const edit = { type: 'write', path: fileWith('x'.repeat(LIMITS.permissionCharacters + 1)), content: '' } as const;
  const [first, again] = [await show(edit), await show(edit)];
  writeFileSync(edit.path, 'y'.repeat(LIMITS.permissionCharacters + 2));
  expect([again.digest === first.digest, (await show(edit)).digest === first.digest]).toEqual([true, false]);
});

test('an edit of every match shows each, and one that does not fit says so', async () => {
  const edit = { type: 'replace', path: fileWith('rye\r\noat\r\nrye\r\n'), from: 'rye', to: '$&!' } as const;
  expect((await show({ ...edit, isEveryMatch: true })).text).toContain('-rye\n+$&!\n oat\n-rye\n+$&!');
  expect((await show({ ...edit, isEveryMatch: false })).text).toContain('does not fit');
});

test('a move shows the file that is in its way, and a deletion what is lost', async () => {
  const move = { type: 'patch', path: fileWith('oat\n'), diff: '@@ -1 +1 @@\n-oat\n+rye\n' } as const;
  const card = await show({ ...move, movedTo: fileWith('mine\n') }, { type: 'delete', path: fileWith('old\n') });
  expect([card.heading, card.text]).toEqual(['Change 3 files', expect.stringMatching(/moved to.*\+rye.*-mine.*-old/s)]);
});

test.skipIf(process.platform === 'win32')('a link is named with the file that it leads to', async () => {
  const [path, target] = [fileWith(), fileWith('mine\n')];
  symlinkSync(target, path);
  const { text } = await show({ type: 'write', path, content: '' });
  expect(text).toContain(`a link to ${target}`);
  expect(text).toContain('-mine');
});
