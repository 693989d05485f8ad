import { chmodSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { LIMITS } from '@shared/limits';
import { expect, test } from 'vitest';
import { writeFile } from '../support/agent-homes';
import { PNG } from '../support/desktop';
import { lines, Repository } from '../support/repository';
import { Rig } from './support/rig';

async function browsing(files: Record<string, string | Uint8Array>) {
  const rig = await Rig.start();
  const repository = Repository.at(rig.sandbox.project, rig.sandbox.env, files);
  const { id } = await rig.open('shell');
  const read = (path: string, more = {}) => rig.call('browsing.read', { id, path, ...more });
  const searchAmong = (among, text: string, more = {}) =>
    rig.call('browsing.search', {
      id,
      among,
      search: { text, matchesCase: false, isWholeWord: false, isRegex: false, ...more },
    });
  return {
    rig,
    id,
    repository,
    read,
    searchAmong,
    why: async (path: string) => (await read(path)).content.why,
    list: async () => (await rig.call('browsing.list', { id })).paths.split('\0').sort(),
    async search(text: string, more = {}) {
      const found = [await searchAmong('tracked', text, more), await searchAmong('rest', text, more)];
      return found.flatMap(({ matches }) => matches.map(({ path, line }) => `${path}:${line}`));
    },
  };
}

test('Files has what git lists and nothing else, and looking writes nothing and runs no filter', async () => {
  const { rig, id, repository, read, why, list, search } = await browsing({
    'a.ts': 'rye\n',
    'gone.ts': 'rye\n',
    'kept.log': 'rye\n',
    'swapped/key': 'rye\n',
  });
  repository.submodule('lib', { 'inner.ts': '\nrye\n' });
  repository.write({ '.gitignore': '*.log\n', 'ignored.log': 'rye\n', ':(top)new *.ts': 'rye\n' });
  repository.write({ '.git/info/attributes': '* filter=spy diff=spy\n' });
  for (const setting of ['filter.spy.clean', 'diff.spy.textconv'])
    repository.git('config', setting, `touch ${repository.path('ran')}; cat`);
  rmSync(repository.path('gone.ts'));
  writeFile(`${rig.sandbox.root}/elsewhere/key`, 'rye\n');
  rmSync(repository.path('swapped'), { recursive: true });
  symlinkSync(`${rig.sandbox.root}/elsewhere`, repository.path('swapped'));
  symlinkSync('../elsewhere/key', repository.path('link'));
  const before = repository.fingerprint();

  const listed = await list();
  expect(listed).toEqual(expect.arrayContaining(['a.ts', 'kept.log', ':(top)new *.ts', 'lib/inner.ts']));
  expect(listed.filter((path) => ['gone.ts', 'ignored.log', 'lib'].includes(path))).toEqual([]);
  expect(await search('rye')).toEqual(['a.ts:1', 'kept.log:1', ':(top)new *.ts:1', 'lib/inner.ts:2']);
  for (const path of ['a.ts', ':(top)new *.ts', 'lib/inner.ts']) expect((await read(path)).content.text).toMatch('rye');
  expect(await why('link')).toBe('It is a link to ../elsewhere/key.');
  expect(await why('swapped/key')).toMatch('One of its folders is a link');
  for (const path of ['ignored.log', '.git/config']) expect(await why(path)).toMatch('Git ignores it');
  for (const path of ['../elsewhere/key', `${rig.sandbox.root}/elsewhere/key`, 'lib/../a.ts', ''])
    await expect(read(path)).rejects.toThrow('is not a path from the top of the checkout');
  const find = async (path: string) => (await rig.call('browsing.find', { id, path }))?.path;
  expect(await Promise.all([repository.path('a.ts'), 'b/a.ts', 'link', 'ignored.log', 'none'].map(find))).toEqual([
    'a.ts',
    'a.ts',
    undefined,
    undefined,
    undefined,
  ]);
  expect(repository.fingerprint()).toEqual(before);
});

test('a search takes case, words and patterns, names a bad pattern, and stops at its limit', async () => {
  const { search, searchAmong } = await browsing({
    'a.txt': `Crème\ncrèmes\n--help a.c\n${'x'.repeat(9000)}abc${'y'.repeat(9000)}\n`,
    'many.txt': lines(1500),
    'b.bin': 'abc\0',
  });
  expect(await search('CRÈME')).toEqual(['a.txt:1', 'a.txt:2']);
  expect(await search('crème', { matchesCase: true })).toEqual(['a.txt:2']);
  expect(await search('crème', { isWholeWord: true })).toEqual(['a.txt:1']);
  expect(await search('--help')).toEqual(['a.txt:3']);
  expect(await search('a.c', { isRegex: true })).toEqual(['a.txt:3', 'a.txt:4']);
  expect((await searchAmong('tracked', 'abc')).matches).toEqual([
    { path: 'a.txt', line: 4, before: 'x'.repeat(60), after: `abc${'y'.repeat(237)}` },
  ]);
  await expect(search('a(', { isRegex: true })).rejects.toThrow(/The search failed: .*a\(/);
  expect(await searchAmong('tracked', 'line')).toMatchObject({ matches: { length: 1000 }, hasMore: true });
});

test('a huge, binary, unreadable or missing file says so, and other encodings are read', async () => {
  const { repository, read, why } = await browsing({
    'a.bin': 'a\0b',
    'a.png': PNG,
    'wide.txt': Buffer.from('\ufeffé\n', 'utf16le'),
    'latin.txt': Buffer.from('é\n', 'latin1'),
    'huge.txt': '',
    'private.txt': '',
  });
  truncateSync(repository.path('huge.txt'), LIMITS.viewerFileBytes + 1);
  chmodSync(repository.path('private.txt'), 0);
  expect(await why('huge.txt')).toBe('It is too large: 5.1 MiB, over the limit of 5 MiB.');
  expect(await why('a.bin')).toMatch('a binary file');
  expect(await why('none.txt')).toBe('There is no such file now.');
  if (process.getuid?.()) expect(await why('private.txt')).toBe('You have no permission to read it.');
  expect((await read('a.png')).content.kind).toBe('image');
  expect([(await read('wide.txt')).content.text, (await read('latin.txt')).content.text]).toEqual(['é\n', '⟨E9⟩\n']);
});

test('lines and comments follow edits, and a comment’s snapshot has the file as it was read', async () => {
  const { rig, id, repository, read } = await browsing({ 'a.txt': lines(30) });
  const path = 'a.txt';
  const first = await read(path);
  expect(await read(path, { known: first.stamp })).toBeUndefined();
  repository.write({ [path]: `one\ntwo\n${lines(30)}` });
  const linesIn = ({ stamp, content }, comments = []) =>
    rig.call('browsing.commentLines', { id, path, stamp, blob: content.blob, comments });
  const { tree } = await linesIn(first);
  expect(await rig.call('review.text', { id, blob: tree, path })).toBe(lines(30));

  const second = await read(path, { known: first.stamp, earlier: { blob: first.content.blob, lines: [1, 20] } });
  expect(second.movedLines).toEqual([3, 22]);
  const comments = [
    { id: 'lines', file: path, line: 9, endLine: 10, snapshot: tree },
    { id: 'file', file: path, snapshot: tree },
    { id: 'other', file: 'b.txt', line: 1, snapshot: tree },
  ];
  expect((await linesIn(second, comments)).lines).toEqual({ lines: 12, file: 0 });
});
