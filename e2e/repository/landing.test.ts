import { chmodSync, existsSync, rmSync, utimesSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../../electron/system/processes/process-list';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { hasLfs, lines, Repository } from '../support/repository';
import { isWindows } from '../support/system';
import { holdIn, stop, withTask } from './landing-support';

test.each([
  ['an ignored file', { '.env': 'sample\n' }, { '.env': 'REAL=1\n' }, '.env'],
  ['an ignored file where a folder comes', { 'out/a.js': 'x\n' }, { out: 'mine\n' }, 'out'],
  ['an ignored folder where a file comes', { out: 'x\n' }, { 'out/dev.db': 'rows' }, 'out/dev.db'],
])('a merge stops at %s that it would overwrite', async (_what, theirs, own, named) => {
  const { main, task, desk } = withTask({ '.gitignore': '.env\nout\n' });
  main.write(own);
  task.commit({ '.gitignore': '', ...theirs });
  const before = filesUnder(main.dir);
  expect(await desk.merge(task)).toMatchObject(stop(`main has its own ${named}, which no commit holds`));
  expect(filesUnder(main.dir)).toEqual(before);
});

test('a merge stops at an edit that git was told to overlook', async () => {
  const { main, task, desk } = withTask();
  main.git('update-index', '--assume-unchanged', 'a.txt');
  main.write({ 'a.txt': lines(9, { 9: 'mine' }) });
  task.commit({ 'a.txt': lines(9, { 1: 'task' }) });
  expect(await desk.merge(task)).toMatchObject(stop('main has its own a.txt'));
});

test.each([
  ['another commit', ({ task }) => task.commit({ 'unseen.txt': 'x\n' }), 'task has moved on'],
  ['a base that has moved', ({ main }) => main.commit({ 'b.txt': 'b\n' }), 'main has moved on'],
  ['a renamed base', ({ main }) => main.git('branch', '-m', 'develop'), 'There is no branch main any more'],
  ['another branch in the task', ({ task }) => task.git('switch', '--quiet', '-c', 'other'), 'has left task'],
])('a merge is of what was shown, and stops at %s', async (_what, change, words) => {
  const world = withTask();
  world.task.commit({ 'seen.txt': 'x\n' });
  const order = world.desk.mergeOrder(world.task);
  change(world);
  expect(await world.desk.merge(world.task, order)).toMatchObject(stop(words));
  expect(existsSync(world.main.path('seen.txt'))).toBe(false);
});

test('a commit is onto the commit and branch that were shown', async () => {
  const { task, desk } = withTask();
  task.write({ 'b.txt': 'b\n' });
  const order = await desk.commitOrder(task);
  task.git('commit', '--quiet', '--allow-empty', '-m', 'Theirs');
  expect(await desk.commit(task, order)).toMatchObject(stop('another commit'));
  task.git('switch', '--quiet', '-c', 'other', 'HEAD^');
  expect(await desk.commit(task, order)).toMatchObject(stop('another branch'));
});

test('a refused commit leaves the index as it was, with what was only meant to be added', async () => {
  const { main, task, desk } = withTask();
  task.write({ 'a.txt': 'b\n', 'meant.txt': 'm\n' });
  task.git('add', '-N', 'meant.txt');
  main.hook('pre-commit', 'exit 1');
  expect(await desk.commit(task)).toMatchObject({ isDone: false });
  expect([task.git('status', '--porcelain'), await desk.writer.list()]).toEqual([' M a.txt\n A meant.txt', []]);
});

test('an agent that commits while a hook runs does not find its work staged in reverse', async () => {
  const { main, task, desk } = withTask();
  task.write({ 'a.txt': 'b\n', 'new.txt': 'n\n' });
  const hook = holdIn(main, 'pre-commit');
  const committing = desk.commit(task);
  await hook.reached(desk);
  task.git('commit', '--quiet', '-n', '-a', '-m', 'Theirs');
  hook.release();
  expect(await committing).toMatchObject(stop('Nothing was committed'));
  expect([task.git('status', '--porcelain'), task.git('log', '-1', '--format=%s')]).toEqual(['', 'Theirs']);
});

test('what a hook stages is committed and named, and what an agent stages meanwhile is not', async () => {
  const { main, task, desk } = withTask();
  task.write({ 'a.txt': 'b\n' });
  const hook = holdIn(main, 'pre-commit', 'echo formatted > a.txt; git add a.txt');
  const committing = desk.commit(task);
  await hook.reached(desk);
  task.write({ 'unseen.txt': 'x\n' });
  task.git('add', 'unseen.txt');
  hook.release();
  expect((await committing).summary).toBe('Committed, with what your hooks changed in a.txt.');
  expect([task.git('show', 'HEAD:a.txt'), task.git('status', '--porcelain')]).toEqual(['formatted', 'A  unseen.txt']);
});

test.skipIf(isWindows).each(['pre-commit', 'pre-merge-commit'])(
  'a %s hook holds up only its own checkout, and Stop ends it and changes nothing',
  async (name) => {
    const { main, task, desk } = withTask();
    main.commit({ 'main.txt': 'm\n' });
    task.write({ 'a.txt': 'b\n', 'new/c.txt': 'c\n' });
    if (name !== 'pre-commit') task.commit();
    const state = () => [main, task].map((each) => [filesUnder(each.dir), each.git('status')]);
    const [before, hook] = [state(), holdIn(main, name)];
    const landing = name === 'pre-commit' ? desk.commit(task) : desk.merge(task);
    await hook.reached(desk);
    await expect(desk.commit(task)).rejects.toThrow('Recto is busy');
    const other = Repository.at(join(main.env.HOME, 'other'), main.env);
    other.write({ 'first.txt': '1\n' });
    expect(await desk.commit(other)).toMatchObject({ isDone: true });
    rmSync(desk.snapshots.folder, { recursive: true });
    await desk.writer.stop(desk.writer.running[0].id);
    expect(await landing).toMatchObject({ ...stop('Stopped.'), output: expect.stringContaining('waiting') });
    expect([state(), hook.isRunning()]).toEqual([before, false]);
  },
);

test.skipIf(isWindows)('a commit ends when git does, though a hook has left a job running', async () => {
  const { main, task, desk } = withTask();
  task.write({ 'a.txt': 'b\n' });
  main.hook('post-commit', 'sleep 900 & echo "job $!"');
  const { isDone, output } = await desk.commit(task);
  const pid = Number(/job (\d+)/.exec(output)[1]);
  onTestFinished(() => void process.kill(pid));
  expect([isDone, isAlive({ pid })]).toEqual([true, true]);
});

test('conflict markers stop a commit and a merge, and a file without them counts as resolved', async () => {
  const { main, task, desk } = withTask({ 'sample.txt': '<<<<<<< was here before\n' });
  main.commit({ 'a.txt': lines(9, { 2: 'main' }) });
  task.commit({ 'a.txt': lines(9, { 2: 'task' }), 'sample.txt': '<<<<<<< was here before\nmore\n' });
  task.mergeWithConflict('main');
  const marked = { ...stop('There are conflict markers in a.txt.'), doubtful: ['a.txt'] };
  expect(await desk.commit(task)).toMatchObject(marked);
  task.git('add', '--all');
  expect(await desk.commit(task)).toMatchObject(marked);
  expect(await desk.commit(task, { accepted: ['a.txt'] })).toMatchObject({ isDone: true });
  expect(await desk.merge(task)).toMatchObject(marked);

  await desk.reverseLatest();
  task.git('update-index', '--unresolve', 'a.txt');
  task.write({ 'a.txt': lines(9, { 2: 'both' }) });
  expect([await desk.commit(task), await desk.merge(task)]).toMatchObject([{ isDone: true }, { isDone: true }]);
  expect([main.read('a.txt'), main.git('log', '-1', '--format=%p').split(' ').length]).toEqual([
    lines(9, { 2: 'both' }),
    2,
  ]);
});

test('a conflict that leaves no markers is not taken for resolved unasked', async () => {
  const { main, task, desk } = withTask();
  main.commit({ 'a.txt': lines(9, { 2: 'main' }) });
  rmSync(task.path('a.txt'));
  task.commit();
  task.mergeWithConflict('main');
  expect(await desk.commit(task)).toMatchObject({ ...stop('unresolved conflicts in a.txt'), doubtful: ['a.txt'] });
});

test('a new nested repository stops a commit, and a merge if the agent has committed it', async () => {
  const { task, desk } = withTask();
  const app = Repository.at(task.path('app'), task.env);
  app.write({ 'index.js': 'x\n' });
  expect(await desk.commit(task)).toMatchObject(stop('app has a .git of its own'));
  app.commit();
  task.commit();
  expect(await desk.merge(task)).toMatchObject(stop('app has a .git of its own'));
});

test('edits that are not committed and pushed in a submodule stop a merge', async () => {
  const main = Repository.alone({ 'a.txt': 'a\n' });
  main.submodule('lib', { 'lib.c': 'c\n' });
  const [task, desk] = [main.worktree('task'), new Desk(main)];
  task.git('submodule', 'update', '--quiet', '--init');
  task.write({ 'a.txt': 'b\n', 'lib/lib.c': 'edited\n' });
  expect(await desk.commit(task)).toMatchObject({ isDone: true });
  expect(await desk.merge(task)).toMatchObject(stop('lib/lib.c are not committed in their submodule'));
  const inner = task.in(task.path('lib'));
  for (const each of [inner, task]) each.commit();
  expect(await desk.merge(task)).toMatchObject(stop('lib is at a commit that is on no remote'));
  inner.git('push', '--quiet', 'origin', 'HEAD:refs/heads/better');
  expect(await desk.merge(task)).toMatchObject({ isDone: true });
});

test('a merge goes by the user’s drivers, is whole whatever mergeoptions say, and has no remark on our options', async () => {
  const { main, task, desk } = withTask({ '.gitattributes': 'a.txt merge=lock\n' });
  task.commit({ 'b.txt': 'b\n' });
  const { output } = await desk.merge(task);
  expect(output).toMatch(/^Fast-forward$/m);
  main.git('config', 'merge.lock.driver', 'echo made anew > %A');
  main.git('config', 'branch.main.mergeoptions', '--no-commit');
  main.commit({ 'a.txt': 'main\n' });
  task.commit({ 'a.txt': 'task\n' });
  expect(await desk.merge(task)).toMatchObject({ isDone: true });
  expect([main.git('show', 'main:a.txt'), main.git('log', '-1', '--format=%s')]).toEqual([
    'made anew',
    "Merge branch 'task'",
  ]);
});

test.skipIf(!hasLfs)('untouched LFS files are no changes, and stop no merge', async () => {
  const main = Repository.alone({ '.gitattributes': '*.bin filter=lfs -text\n' });
  main.useLfs();
  main.commit({ 'a.bin': 'one\n', 'large.bin': Buffer.alloc(6 << 20) });
  const [one, two, desk] = [main.worktree('one'), main.worktree('two'), new Desk(main)];
  expect(await desk.summary(one)).toEqual([]);
  one.commit({ 'a.bin': 'two\n' });
  two.commit({ 'b.txt': 'b\n' });
  expect(await desk.merge(one)).toMatchObject({ isDone: true });
  for (const name of ['a.bin', 'large.bin']) utimesSync(main.path(name), new Date(), new Date());
  expect([await desk.summary(main), await desk.merge(two)]).toMatchObject([[], { isDone: true }]);
});

test('a commit that has reached another branch is not undone, nor a merge with a commit on top', async () => {
  const { main, task, desk } = withTask();
  task.write({ 'a.txt': 'b\n' });
  await desk.commit(task);
  await desk.merge(task);
  const [merge, commit] = await desk.writer.list();
  await expect(desk.writer.reverse(commit.id)).rejects.toThrow('That commit is on main too by now');
  main.commit({ 'later.txt': 'l\n' });
  await expect(desk.writer.reverse(merge.id)).rejects.toThrow('main has moved on since');
});

test('a repository’s first commit can be undone and redone', async () => {
  const repository = Repository.alone();
  const desk = new Desk(repository);
  repository.write({ 'a.txt': 'a\n' });
  await desk.commit(repository);
  await desk.reverseLatest();
  expect(repository.git('status', '--porcelain', '--branch')).toBe('## No commits yet on main\n?? a.txt');
  await desk.reverseLatest();
  expect([repository.git('status', '--porcelain'), repository.git('show', 'HEAD:a.txt')]).toEqual(['', 'a']);
});

test('an edit that is made during a merge’s hook stays when it is stopped, and the merge’s own lines go', async () => {
  const { main, task, desk } = withTask();
  main.commit({ 'main.txt': 'm\n' });
  task.commit({ 'a.txt': lines(9, { 1: 'task' }) });
  main.hook('pre-merge-commit', 'echo mine >> a.txt; exit 1');
  expect((await desk.merge(task)).summary).toBe('Git or a hook refused. Nothing was merged into main.');
  expect([main.read('a.txt'), main.git('status', '--porcelain'), await desk.writer.list()]).toEqual([
    `${lines(9)}mine\n`,
    ' M a.txt',
    [],
  ]);
});

test('what a refusing hook has edited is named', async () => {
  const { main, task, desk } = withTask();
  task.write({ 'b.txt': 'b\n' });
  main.hook('pre-commit', 'echo formatted | tee a.txt; exit 1');
  expect(await desk.commit(task)).toMatchObject(stop('Nothing was committed. a.txt changed meanwhile'));
});

test.skipIf(isWindows)('a merged file stays private', async () => {
  const { main, task, desk } = withTask();
  chmodSync(main.path('a.txt'), 0o600);
  task.commit({ 'a.txt': 'b\n' });
  await desk.merge(task);
  expect(filesUnder(main.dir)['a.txt']).toBe('file 600 b\n');
});

test('undoing a merge whose branch has been deleted makes the branch again', async () => {
  const { main, task, desk } = withTask();
  task.commit({ 'b.txt': 'b\n' });
  await desk.merge(task);
  main.git('worktree', 'remove', task.dir);
  main.git('branch', '-D', 'task');
  main.git('remote', 'add', 'origin', '../nowhere');
  main.git('update-ref', 'refs/remotes/origin/task', 'main~');
  await desk.reverseLatest();
  expect([existsSync(main.path('b.txt')), main.git('show', 'task:b.txt')]).toEqual([false, 'b']);
});

test('a new file of a refused merge stays if it has been edited, and is named', async () => {
  const { main, task, desk } = withTask();
  main.commit({ 'main.txt': 'm\n' });
  task.commit({ 'b.txt': 'b\n', 'c.txt': 'c\n' });
  main.hook('pre-merge-commit', 'echo mine >> b.txt; exit 1');
  expect(await desk.merge(task)).toMatchObject(stop('main. b.txt, which it adds, was edited meanwhile and stays.'));
  expect([main.read('b.txt'), main.git('status', '--porcelain')]).toEqual(['b\nmine\n', '?? b.txt']);
});

// Windows replaces no file that is open.
test.skipIf(isWindows).each([
  ['is made', 'true', 'a.txt was written to just as git replaced it'],
  ['is refused', 'exit 1', 'Nothing was merged'],
])('what is written to a file as git replaces it is not lost, when the merge %s', async (_how, ending, words) => {
  const { main, task, desk } = withTask();
  main.commit({ 'main.txt': 'm\n' });
  task.commit({ 'a.txt': 'task\n' });
  const hook = holdIn(main, 'pre-merge-commit', ending);
  const file = await open(main.path('a.txt'), 'a');
  const merging = desk.merge(task);
  await hook.reached(desk);
  await file.appendFile('late\n').finally(() => file.close());
  hook.release();
  const { isDone, summary } = await merging;
  if (isDone) await desk.reverseLatest();
  expect([summary, main.read('a.txt')]).toEqual([expect.stringContaining(words), `${lines(9)}late\n`]);
});

async function withRemote() {
  const { main, task, desk } = withTask();
  const remote = main.in(join(main.env.HOME, 'remote'));
  main.git('init', '--quiet', remote.dir);
  main.git('remote', 'add', 'origin', remote.dir);
  task.write({ 'b.txt': 'b\n' });
  await desk.commit(task);
  const push = async () => desk.writer.push(await desk.open(task), { ...desk.mergeOrder(task), remote: 'origin' });
  return { main, task, desk, remote, push };
}

test.each([
  ['post-receive', 'Stopped, but the push had arrived', 'origin/task'],
  ['pre-receive', 'origin does not have this commit now', ''],
])('a push that is stopped in the remote’s %s hook says what became of it', async (name, words, known) => {
  const { task, desk, remote, push } = await withRemote();
  const hook = holdIn(remote, name);
  const pushing = push();
  await hook.reached(desk);
  await desk.writer.stop(desk.writer.running[0].id);
  expect(await pushing).toMatchObject(stop(words));
  expect(task.git('branch', '--remotes', '--contains', 'HEAD').trim()).toBe(known);
});

test('a push to a branch that has moved on says so', async () => {
  const { main, push } = await withRemote();
  main.commit({ 'theirs.txt': 't\n' });
  main.git('push', '--quiet', 'origin', 'main:refs/heads/task');
  expect(await push()).toMatchObject(stop('task on origin has commits that this one lacks'));
});
