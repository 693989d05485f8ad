import { renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { patchOf } from '../../electron/git/patches';
import { readFileIn } from '../../electron/git/tree-files';
import { warningsAbout } from '../../electron/git/warnings';
import { Desk } from '../support/desk';
import { hasLfs, lines, Repository } from '../support/repository';
import { isWindows, shWord } from '../support/system';

const hunksOf = async (desk: Desk, repository: Repository, scope?) =>
  Object.fromEntries((await desk.changes(repository, scope)).map(({ path, hunks }) => [path, hunks]));
const touch = (path: string) => utimesSync(path, new Date(), new Date());

test.each(['coded', ...(hasLfs ? ['lfs'] : [])])(
  'a file with the filter "%s" is listed only if edited, and by its own lines, with no filter run',
  async (filter) => {
    const main = Repository.alone({ '.gitattributes': `*.s filter=${filter}\n` });
    const ran = join(main.env.HOME, 'ran');
    const commands = filter === 'lfs' ? ['git-lfs clean', 'git-lfs smudge'] : ['base64', 'base64 -d'];
    for (const [at, key] of ['clean', 'smudge'].entries())
      main.git('config', `filter.${filter}.${key}`, `echo >> ${shWord(ran)}; ${commands[at]}`);
    main.commit({ 'edited.s': 'one\n', 'touched.s': 'same\n' });
    const task = main.worktree('task');
    writeFileSync(ran, '');
    expect(await new Desk(task).summary(task)).toEqual([]);
    touch(task.path('touched.s'));
    task.write({ 'edited.s': 'two\n' });
    const desk = new Desk(task);
    const edit = { 'edited.s': '@@ -1 +1 @@\n-one\n+two\n' };
    expect([await hunksOf(desk, task), main.read('../ran')]).toEqual([edit, '']);
    const committing = await desk.turn(task, () => task.commit());
    expect([await hunksOf(desk, task, committing), await hunksOf(desk, task)]).toEqual([{}, edit]);
  },
);

test('lines that differ only outside UTF-8 can be told apart, and UTF-16 is text', async () => {
  const saved = (word: string) => ({
    'latin.txt': Buffer.from(`${word}\n`, 'latin1'),
    'wide.txt': Buffer.from(`\ufeff${word}\n`, 'utf16le'),
  });
  const repository = Repository.alone(saved('café'));
  repository.write(saved('cafè'));
  expect(await hunksOf(new Desk(repository), repository)).toEqual({
    'latin.txt': '@@ -1 +1 @@\n-caf⟨E9⟩\n+caf⟨E8⟩\n',
    'wide.txt': '@@ -1 +1 @@\n-café\n+cafè\n',
  });
});

test('edits inside a submodule are listed with their lines, before and after they are committed there', async () => {
  const repository = Repository.alone({ 'a.txt': 'a\n' });
  const [inner, desk] = [repository.submodule('vendor/lib', { 'lib.c': 'one\n' }), new Desk(repository)];
  const before = repository.fingerprint().filter((line) => line.includes(`${sep}.git`));
  const turn = await desk.turn(repository, () => inner.write({ 'lib.c': 'two\n', 'new.c': 'new\n' }));
  const edits = ['vendor/lib/lib.c +1 -1', 'vendor/lib/new.c +1 -0'];
  expect([
    await desk.summary(repository, turn),
    repository.fingerprint().filter((line) => line.includes(`${sep}.git`)),
  ]).toEqual([edits, before]);
  expect(String(await readFileIn(await desk.open(repository), turn.to, 'vendor/lib/lib.c'))).toBe('two\n');
  inner.commit();
  expect(await desk.summary(repository)).toEqual(['vendor/lib +1 -1', ...edits]);
});

test('the changes as a patch are ones that git applies', async () => {
  const gone = isWindows ? 'gone é.txt' : 'gone"\t.txt';
  const repository = Repository.alone({
    'a b.txt': lines(5),
    'old é.txt': lines(20),
    [gone]: 'x\n',
    'run.sh': 'x\n',
  });
  const [copy, desk] = [repository.worktree('copy'), new Desk(repository)];
  repository.git('mv', 'old é.txt', 'new é.txt');
  repository.git('rm', '--quiet', gone);
  repository.write({ 'a b.txt': 'no end', 'new é.txt': lines(21), empty: '' });
  repository.git('add', '--all');
  repository.git('update-index', '--chmod=+x', 'run.sh');
  repository.git('checkout', 'run.sh');
  copy.write({ '../patch': (await desk.changes(repository)).map(patchOf).join('') });
  copy.git('apply', '--index', '../patch');
  expect(copy.git('write-tree')).toBe(repository.git('write-tree'));
});

test('a partial clone lists what it has not fetched, fetches it when asked, and merges', async () => {
  const upstream = Repository.alone({ 'a.txt': lines(9) });
  upstream.worktree('topic').commit({ 'a.txt': lines(9, { 1: 'topic' }), 'b.txt': 'b\n' });
  upstream.commit({ 'a.txt': lines(9, { 9: 'main' }) });
  upstream.git('config', 'uploadpack.allowFilter', 'true');
  const open = (name: string) => {
    upstream.git('clone', '--quiet', '--filter=blob:none', pathToFileURL(upstream.dir).href, `../${name}`);
    const clone = upstream.in(upstream.path(`../${name}`));
    clone.git('worktree', 'add', '--quiet', `../${name}-topic`, 'topic');
    return clone.in(clone.path(`../${name}-topic`));
  };
  const [task, desk] = [open('clone'), new Desk(upstream)];
  expect(await desk.changes(task)).toMatchObject([
    { path: 'a.txt', status: 'modified', isUnfetched: true },
    { path: 'b.txt', added: 1 },
  ]);
  await desk.writer.fetch(await desk.open(task), [await desk.all(task)]);
  expect(await desk.summary(task)).toEqual(['a.txt +1 -1', 'b.txt +1 -0']);
  expect(await desk.merge(open('second'))).toMatchObject({ isDone: true });
});

test.each([
  ['merge', (task) => task.git('merge', '--quiet', '--no-edit', 'main')],
  ['rebase', (task) => task.git('rebase', '--quiet', 'main')],
  ['merge that is not committed', (task) => task.git('merge', '--quiet', '--no-commit', 'main')],
])('a turn does not hold what a %s of the base brought', async (_how, update) => {
  const main = Repository.alone({ 'a.txt': lines(20) });
  const [task, desk] = [main.worktree('task'), new Desk(main)];
  task.commit({ 'earlier.txt': 'e\n' });
  main.commit({ 'theirs.txt': 't\n', 'a.txt': lines(20, { 1: 'main' }) });
  const turn = await desk.turn(task, () => [
    update(task),
    task.write({ 'a.txt': lines(20, { 1: 'main', 20: 'turn' }) }),
  ]);
  expect(await desk.summary(task, turn)).toEqual(['a.txt +1 -1']);
});

test('a turn that resolves a conflict holds its resolution, and one that is landed at once keeps its work', async () => {
  const main = Repository.alone({ 'a.txt': lines(20) });
  const [task, desk] = [main.worktree('task'), new Desk(main)];
  task.commit({ 'a.txt': lines(20, { 2: 'task' }) });
  main.commit({ 'theirs.txt': 't\n', 'a.txt': lines(20, { 2: 'main', 19: 'main' }) });
  const turn = await desk.turn(task, () => {
    task.mergeWithConflict('main');
    task.commit({ 'a.txt': lines(20, { 2: 'both', 19: 'main' }) });
    main.git('merge', '--quiet', 'task');
  });
  expect(await hunksOf(desk, task, turn)).toEqual({
    'a.txt': '@@ -1,5 +1,5 @@\n line 1\n-task\n+both\n line 3\n line 4\n line 5\n',
  });
});

test('in a repository’s own checkout, a turn holds its commits but not those that it pulled', async () => {
  const upstream = Repository.alone({ 'a.txt': 'a\n' });
  upstream.git('clone', '--quiet', '.', '../clone');
  const [clone, desk] = [upstream.in(upstream.path('../clone')), new Desk(upstream)];
  upstream.commit({ 'theirs.txt': 't\n' });
  const turn = await desk.turn(clone, () => [
    clone.commit({ 'mine.txt': 'm\n' }),
    clone.git('pull', '--quiet', '--rebase'),
  ]);
  expect(await desk.summary(clone, turn)).toEqual(['mine.txt +1 -0']);
});

test('an edit that git overlooks, and a merge that is half done, are told of', async () => {
  const main = Repository.alone({ 'a.txt': 'a\n', 'local.conf': 'one\n', 'touched.conf': 't\n' });
  const [task, desk] = [main.worktree('task'), new Desk(main)];
  main.commit({ 'a.txt': 'main\n' });
  task.commit({ 'a.txt': 'task\n' });
  task.mergeWithConflict('main');
  task.git('update-index', '--assume-unchanged', 'local.conf', 'touched.conf');
  task.write({ 'local.conf': 'two\n', 'touched.conf': 't\n' });
  expect(await warningsAbout(await desk.open(task), (await desk.all(task)).to)).toEqual([
    'Merging main: 1 file unresolved (a.txt).',
    expect.stringMatching(/^The edits to local.conf are not listed/),
  ]);
});

test('a worktree whose repository has moved says so, and the command that it names mends it', async () => {
  const main = Repository.alone({ 'a.txt': 'a\n' });
  const [task, desk] = [main.worktree('task'), new Desk(main)];
  renameSync(main.dir, `${main.dir}-moved`);
  await expect(desk.summary(task)).rejects.toThrow(`"git worktree repair ${task.dir}"`);
  main.in(`${main.dir}-moved`).git('worktree', 'repair', task.dir);
  expect(await desk.summary(task)).toEqual([]);
});
