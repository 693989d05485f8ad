import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { lines, Repository } from '../support/repository';
import { stateOf, stop, withTask } from './landing-support';

const committed = (repository: Repository) => repository.git('show', '--format=', '--name-status', '--no-renames');

test('the files that are left out stay as they were, staged or not, through a commit, its undo and a merge', async () => {
  const { main, task, desk } = withTask({
    'both.txt': 'old\n',
    'gone.txt': 'g\n',
    'old.txt': lines(20),
    'é*.txt': 'e\n',
  });
  task.write({ 'both.txt': 'staged\n', 'meant.txt': 'm\n' });
  task.git('add', 'both.txt');
  task.git('add', '-N', 'meant.txt');
  task.git('mv', 'old.txt', 'moved.txt');
  task.write({ 'a.txt': 'b\n', 'both.txt': 'on disk\n', 'é*.txt': 'f\n', 'éa.txt': 'private\n' });
  rmSync(task.path('gone.txt'));
  const leftOut = ['both.txt', 'meant.txt', 'old.txt', 'moved.txt', 'éa.txt'];
  const before = stateOf(main, task);

  expect(await desk.commit(task, { leftOut })).toMatchObject({ isDone: true, summary: 'Committed.' });
  task.git('config', 'core.quotePath', 'false');
  expect(committed(task)).toBe('M\ta.txt\nD\tgone.txt\nM\té*.txt');
  expect(task.git('status', '--porcelain')).toBe('MM both.txt\n A meant.txt\nR  old.txt -> moved.txt\n?? éa.txt');
  expect(task.git('show', ':both.txt')).toBe('staged');
  expect(() => task.git('cat-file', '-e', task.git('hash-object', 'éa.txt'))).toThrow();
  task.git('config', '--unset', 'core.quotePath');
  await desk.reverseLatest();
  expect(stateOf(main, task)).toEqual(before);
  await desk.reverseLatest();

  expect(await desk.merge(task, { leftOut: leftOut.slice(1) })).toMatchObject(stop('both.txt must be committed first'));
  expect(await desk.merge(task, { leftOut })).toMatchObject({ isDone: true });
  expect([main.read('a.txt'), main.read('both.txt'), task.read('both.txt')]).toEqual(['b\n', 'old\n', 'on disk\n']);
});

test('conflict markers and a nested repository stop a commit only if they are in it', async () => {
  const { task, desk } = withTask();
  Repository.at(task.path('app'), task.env, { 'index.js': 'x\n' });
  task.write({ 'a.txt': '<<<<<<< ours\n', 'b.txt': 'b\n' });
  expect(await desk.commit(task, { leftOut: ['app'] })).toMatchObject(stop('conflict markers in a.txt'));
  expect(await desk.commit(task, { leftOut: ['a.txt'] })).toMatchObject(stop('app has a .git of its own'));
  expect(await desk.commit(task, { leftOut: ['a.txt', 'app'] })).toMatchObject({ isDone: true });
  expect(committed(task)).toBe('A\tb.txt');
});

test('a part that cannot stand alone is refused by name', async () => {
  const { main, task, desk } = withTask({ docs: 'a file\n' });
  rmSync(task.path('docs'));
  task.write({ 'docs/in.txt': 'x\n' });
  expect(await desk.commit(task, { leftOut: ['docs'] })).toMatchObject(stop('docs/in.txt takes the place of'));
  expect(await desk.commit(task, { leftOut: ['docs', 'docs/in.txt'] })).toMatchObject(stop('Every changed file'));
  expect(await desk.commit(task, { leftOut: ['docs/in.txt'] })).toMatchObject({ isDone: true });
  expect(committed(task)).toBe('D\tdocs');

  main.commit({ 'a.txt': 'main\n' });
  task.commit({ 'a.txt': 'task\n' });
  task.mergeWithConflict('main');
  task.write({ 'a.txt': 'both\n', 'b.txt': 'b\n' });
  expect(await desk.commit(task, { leftOut: ['b.txt'] })).toMatchObject(
    stop('A merge is half done here, and is committed whole, so b.txt cannot be left out'),
  );
});

test('a hook sees only the part, and what it stages is committed beside what stays staged', async () => {
  const { main, task, desk } = withTask();
  task.write({ 'a.txt': 'b\n', 'later.txt': 'l\n' });
  task.git('add', 'later.txt');
  main.hook('pre-commit', 'git diff --cached --name-only; echo formatted > a.txt; git add a.txt');
  expect(await desk.commit(task, { leftOut: ['later.txt'] })).toMatchObject({
    summary: 'Committed, with what your hooks changed in a.txt.',
    output: expect.not.stringContaining('later.txt'),
  });
  expect([task.git('show', 'HEAD:a.txt'), task.git('status', '--porcelain')]).toEqual(['formatted', 'A  later.txt']);
});

test('a repository’s first commit can be of a part', async () => {
  const repository = Repository.alone();
  repository.write({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const before = filesUnder(repository.dir);
  await new Desk(repository).commit(repository, { leftOut: ['b.txt'] });
  expect([committed(repository), filesUnder(repository.dir)]).toEqual(['A\ta.txt', before]);
});
