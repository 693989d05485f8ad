import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { viewedKey } from '@shared/review';
import { expect, onTestFinished, test } from 'vitest';
import { filesUnder } from '../oracle/plain-copy';
import { lines } from '../support/repository';
import { withTasks } from './support/task-rig';

test('a task goes through its stages, and its row is its lead’s, with its other sessions beneath', async () => {
  const { rig, main, start, taskOn, turn } = await withTasks();
  const { id, tab, repository } = await start('totals');
  expect(await taskOn('totals')).toMatchObject({ stage: 'empty', leadId: id, base: 'main', repository: main.dir });
  const shell = await rig.call('sessions.create', { agent: 'shell', dir: repository.dir });
  const helper = await rig.call('sessions.create', { agent: 'opencode', dir: repository.dir, startedBy: id });
  expect(await taskOn('totals')).toMatchObject({ leadId: id, sessions: [id, shell.id, helper.id] });
  expect(await rig.tab(shell.id)).toMatchObject({ task: repository.dir });

  await turn(tab, async () => {
    repository.write({ 'a.ts': lines(20, { 2: 'two' }), 'b.ts': 'b\n' });
    expect(await taskOn('totals')).toMatchObject({ stage: 'working', isBusy: true });
  });
  // At no moment does it read as having changed nothing.
  expect(['working', 'to-review']).toContain((await rig.state()).tasks[0].stage);
  expect(await taskOn('totals')).toMatchObject({ stage: 'to-review', unread: 2, added: 2, removed: 1, ahead: 0 });

  const { diff } = await rig.call('review.read', { id, ignoresWhitespace: false });
  for (const file of diff.files) await rig.call('review.markViewed', { id, key: viewedKey(file), isViewed: true });
  await expect.poll(async () => (await rig.state()).tasks[0].stage).toBe('ready');
  // The user's own edit is noticed with nobody asking.
  repository.write({ 'b.ts': 'c\n' });
  await expect.poll(async () => (await rig.state()).tasks[0]).toMatchObject({ stage: 'to-review', unread: 1 });
  repository.commit();
  main.git('merge', '--quiet', 'totals');
  expect(await taskOn('totals')).toMatchObject({ stage: 'landed', ahead: 0, files: 0 });
  repository.write({ 'more.ts': 'more\n' });
  expect(await taskOn('totals')).toMatchObject({ stage: 'to-review', files: 1 });
});

test('a task with too many folders to watch is read when it is asked for, and now and then by itself', async () => {
  const { rig, main, start, taskOn } = await withTasks();
  const { repository } = await start('job');
  for (let count = 0; count <= 2000; count++) mkdirSync(repository.path(`folder-${count}`));
  expect(await taskOn('job')).toMatchObject({ stage: 'empty' });
  repository.write({ 'folder-2000/b.ts': 'b\n' });
  for (const _ of ['after the edit', 'with no change'])
    expect(await taskOn('job')).toMatchObject({ files: 1, ahead: 0 });
  repository.commit();
  main.commit({ 'folder-2000/b.ts': 'theirs\n' });
  expect(await taskOn('job')).toMatchObject({ ahead: 1, behind: 1, conflicts: [{ files: ['folder-2000/b.ts'] }] });
  repository.write({ 'folder-2000/b.ts': 'theirs\n' });
  await expect.poll(async () => (await rig.state()).tasks[0].conflicts, { timeout: 120_000 }).toEqual([]);
});

const LANDINGS = {
  merged: (base) => base.git('merge', '--no-ff', '--no-edit', 'job'),
  squashed: (base) => [base.git('merge', '--squash', 'job'), base.commit()],
  rebased: (base) => base.git('cherry-pick', 'job~', 'job'),
};

test.for(Object.keys(LANDINGS).flatMap((how) => ['here', 'on the remote'].map((where) => [how, where])))(
  'work that was %s in %s while Recto was closed reads as landed, even once the base has edited it again',
  async ([how, where]) => {
    const { rig, main, colleague, start, taskOn } = await withTasks({ hasRemote: true });
    const [{ repository }, idle] = [await start('job'), await start('idle')];
    await rig.kill();
    repository.commit({ 'a.ts': lines(20, { 2: 'job' }) });
    repository.commit({ 'new.ts': 'new\n' });
    const base = where === 'here' ? main : colleague;
    if (base === colleague) colleague.git('fetch', '--quiet', main.dir, 'job:job');
    base.commit({ 'other.ts': 'other\n' });
    LANDINGS[how](base);
    base.commit({ 'a.ts': lines(20, { 2: 'later' }) });
    base.git('push', '--quiet', 'origin', 'main');
    main.git('fetch', '--quiet');
    idle.repository.git('merge', '--quiet', 'origin/main');
    await rig.start();
    expect(await taskOn('job')).toMatchObject({ stage: 'landed', conflicts: [] });
    expect(await taskOn('idle')).toMatchObject({ stage: 'empty', behind: 0 });
    expect(await rig.call('worktrees.list', { dir: idle.repository.dir, isAlone: true })).toMatchObject([
      { risks: { unmerged: 0 } },
    ]);
    await rig.call('tasks.archive', { dir: repository.dir });
    expect(main.git('branch', '--list', 'job')).toBe('');
  },
);

test('work that is built on a squashed task is measured from it, in that task and in one started from its branch', async () => {
  const { rig, main, start, taskOn } = await withTasks();
  const { repository } = await start('job');
  repository.commit({ 'notes.md': 'one\n' });
  const { id } = await rig.call('sessions.create', {
    agent: 'opencode',
    dir: main.dir,
    worktree: 'child',
    base: 'job',
  });
  main.in((await rig.tab(id)).dir).commit({ 'child.ts': 'child\n' });
  LANDINGS.squashed(main);
  main.commit({ 'notes.md': 'two\n' });
  repository.write({ 'later.ts': 'later\n' });
  const job = await taskOn('job');
  expect(job).toMatchObject({ stage: 'to-review', files: 1, conflicts: [] });
  expect(await rig.call('tasks.update', { dir: job.dir, commit: job.latest.commit })).toMatchObject({ isDone: true });
  expect([repository.read('notes.md'), repository.git('status', '--porcelain')]).toEqual(['two\n', '?? later.ts']);
  rmSync(repository.path('later.ts'));
  await rig.call('tasks.archive', { dir: job.dir });
  expect(await taskOn('child')).toMatchObject({ base: 'main', files: 1 });
});

test.for(['merge', 'squash', 'rebase'])(
  'a file that was left out of a %s does not keep a task from landing',
  async (method) => {
    const { rig, main, start, taskOn } = await withTasks();
    const { repository } = await start('job');
    const [{ dir }, leftOut] = [repository, ['scratch.txt']];
    main.commit({ 'other.ts': 'other\n' });
    repository.write({ 'b.ts': 'b\n', 'scratch.txt': 'mine\n' });
    await rig.call('landing.commit', { ...(await rig.call('landing.read', { dir })), dir, message: 'Add b', leftOut });
    expect(await taskOn('job')).toMatchObject({ stage: 'to-review', files: 2 });
    await rig.call('landing.merge', {
      ...(await rig.call('landing.read', { dir })),
      dir,
      message: 'Add b',
      method,
      leftOut,
    });
    expect(await taskOn('job')).toMatchObject({ stage: 'landed', leftOut: 1 });
    repository.write({ 'scratch.txt': 'more\n' });
    expect(await taskOn('job')).toMatchObject({ stage: 'to-review', files: 1 });
  },
);

test('with a base that has diverged from its remote’s, neither side’s commits are a task’s own, and a conflict is one', async () => {
  const { rig, main, colleague, start, taskOn } = await withTasks({ hasRemote: true });
  const clashing = await start('clashing');
  clashing.repository.write({ 'a.ts': lines(20, { 2: 'task', 18: 'task' }) });
  main.commit({ 'a.ts': lines(20, { 2: 'mine' }), 'mine.ts': 'mine\n' });
  const { repository } = await start('idle');
  repository.git('merge', '--quiet', 'main');
  colleague.commit({ 'a.ts': lines(20, { 18: 'theirs' }), 'theirs.ts': 'theirs\n' });
  colleague.git('push', '--quiet');
  await rig.call('tasks.fetch', { dir: main.dir });
  const { latest } = await taskOn('idle');
  expect(await rig.call('tasks.update', { dir: repository.dir, commit: latest.commit })).toMatchObject({
    isDone: true,
  });
  expect(await taskOn('idle')).toMatchObject({ stage: 'empty', files: 0, behind: 0 });
  expect((await taskOn('clashing')).conflicts).toMatchObject([{ other: 'origin/main', files: ['a.ts'] }]);
});

test('work of which the base has only a part has not landed', async () => {
  const { main, start, taskOn } = await withTasks();
  const { repository } = await start('job');
  repository.commit({ 'a.ts': lines(20, { 2: 'job' }) });
  main.git('merge', '--squash', 'job');
  main.commit();
  repository.write({ 'a.ts': lines(20, { 2: 'job', 15: 'more' }) });
  expect((await taskOn('job')).stage).toBe('to-review');
});

test('when the remote’s base or the local one moves, an idle task is behind, and its conflict is named unasked', async () => {
  const { rig, main, colleague, start, taskOn } = await withTasks({ hasRemote: true });
  const { id, repository } = await start('job');
  repository.write({ 'a.ts': lines(20, { 2: 'job' }) });
  expect(await taskOn('job')).toMatchObject({ behind: 0 });
  expect((await rig.state()).repositories).toEqual([
    { dir: main.dir, name: basename(main.dir), hasRemote: true, fetchedAt: expect.any(String) },
  ]);
  colleague.commit({ 'b.ts': 'b\n' });
  colleague.commit({ 'a.ts': lines(20, { 2: 'theirs' }) });
  colleague.git('push', '--quiet');
  await rig.call('tasks.keepFetching', { dir: main.dir, isWanted: true });
  const shown = async () => (await rig.state()).tasks[0];
  await expect.poll(shown).toMatchObject({
    behind: 2,
    latest: { name: 'origin/main', commit: colleague.git('rev-parse', 'HEAD') },
    conflicts: [{ other: 'origin/main', files: ['a.ts'] }],
  });
  expect(await rig.call('tasks.conflicts')).toEqual([{ sessions: [id], files: ['a.ts'] }]);
  expect(main.git('rev-list', '--count', 'main')).toBe('1');
  main.git('pull', '--quiet');
  await expect.poll(shown).toMatchObject({ behind: 2, conflicts: [{ other: 'main' }] });
});

test('a fetch in the background asks for no password, and says why it failed', async () => {
  const { rig, main, start, taskOn } = await withTasks({ hasRemote: true });
  await start('job');
  await taskOn('job');
  const server = createServer((_request, reply) => reply.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const asked = rig.sandbox.write('../asked', '');
  main.git('config', 'core.askPass', rig.sandbox.script('ask', `echo "$1" >> ${asked}; echo made-up`));
  main.git('remote', 'set-url', 'origin', `http://127.0.0.1:${server.address().port}/shop.git`);
  await rig.call('tasks.keepFetching', { dir: main.dir, isWanted: true });
  await expect.poll(async () => (await rig.state()).repositories[0].problem).toMatch(/^Fetching from origin failed: /);
  expect(rig.sandbox.read(asked)).toBe('');
  // The user's own click may ask, as their git would.
  await expect(rig.call('tasks.fetch', { dir: main.dir })).rejects.toThrow('Authentication failed');
  expect(rig.sandbox.read(asked)).toContain('Username');
});

test('a fetch moves none of the user’s branches, even where the remote is set up as a mirror', async () => {
  const { rig, main, colleague, start, taskOn } = await withTasks({ hasRemote: true });
  await start('job');
  main.git('branch', 'mine');
  main.git('config', 'remote.origin.fetch', '+refs/heads/*:refs/heads/*');
  colleague.commit({ 'b.ts': 'b\n' });
  colleague.git('push', '--quiet', 'origin', 'main', 'main:mine');
  await rig.call('tasks.fetch', { dir: main.dir });
  expect((await taskOn('job')).behind).toBe(1);
  expect(main.git('rev-list', '--count', 'mine')).toBe('1');
});

test('Update waits for the agent’s turn to end, keeps uncommitted work, and at a conflict changes nothing', async () => {
  const { rig, main, start, taskOn, turn } = await withTasks();
  const { tab, repository } = await start('job');
  repository.write({ 'a.ts': lines(20, { 2: 'job' }) });
  main.commit({ 'a.ts': lines(20, { 18: 'main' }) });
  const update = async () => rig.call('tasks.update', { dir: repository.dir, ...(await taskOn('job')).latest });
  await turn(tab, async () => expect((await update()).summary).toMatch(/in the middle of a turn.*Nothing was changed/));
  expect(await update()).toMatchObject({ isDone: true });
  expect(repository.read('a.ts')).toBe(lines(20, { 2: 'job', 18: 'main' }));
  expect((await rig.state()).tasks[0]).toMatchObject({ behind: 0, files: 1 });
  main.commit({ 'a.ts': lines(20, { 2: 'main', 18: 'main' }) });
  const before = filesUnder(repository.dir);
  expect(await update()).toMatchObject({ isDone: false, request: expect.stringContaining('a.ts') });
  expect(filesUnder(repository.dir)).toEqual(before);
});

test('two tasks that overlap each name the other, until one of them has landed', async () => {
  const { main, start, taskOn } = await withTasks();
  const [one, two] = [await start('one'), await start('two')];
  one.repository.commit({ 'a.ts': 'one\n' });
  two.repository.write({ 'a.ts': 'two\n' });
  expect((await taskOn('two')).conflicts).toEqual([{ other: 'one', files: ['a.ts'], overlaps: 'one' }]);
  main.git('merge', '--squash', 'one');
  main.commit();
  expect((await taskOn('two')).conflicts).toEqual([{ other: 'main', files: ['a.ts'] }]);
});

test('a task outlives its tabs and a restart, and opening it resumes its conversation, with its draft', async () => {
  const { rig, start, taskOn, turn } = await withTasks();
  const { id, tab, repository } = await start('job');
  await turn(tab, () => repository.write({ 'b.ts': 'b\n' }));
  await rig.call('sessions.rename', { id, title: 'Round totals' });
  await rig.call('composer.save', { id, draft: { text: 'half a thought', images: [] } });
  await rig.call('sessions.close', { id });
  await taskOn('job');
  await rig.quit();
  await rig.start();
  expect((await rig.state()).tasks).toMatchObject([
    { title: 'Round totals', stage: 'to-review', sessions: [], agent: 'opencode', added: 1 },
  ]);
  const opened = await Promise.all([1, 2].map(() => rig.call('tasks.open', { dir: repository.dir })));
  expect(opened).toEqual([{ id }, { id }]);
  await rig.reaches(id, { conversationId: 'ses_job', resumable: true, pid: expect.any(Number) });
  expect((await rig.call('composer.load', { id })).draft.text).toBe('half a thought');
  expect((await rig.state()).tabs).toHaveLength(1);
});

test('archiving ends the sessions and tears down once; the task comes back whole, though its name was used since', async () => {
  const { rig, main, start, taskOn, turn, decide } = await withTasks({
    files: {
      '.gitignore': '.env\n',
      '.recto/workspace.yml': 'worktree:\n  teardown: echo down | tee dump >> ../../log\n',
    },
  });
  const { id, tab, repository } = await start('job');
  await rig.call('sessions.create', { agent: 'shell', dir: repository.dir });
  await turn(tab, () => repository.write({ 'b.ts': 'b\n', '.env': 'KEY=1\n' }));
  const { diff } = await rig.call('review.read', { id, ignoresWhitespace: false });
  await rig.call('review.markViewed', { id, key: viewedKey(diff.files[0]), isViewed: true });
  const { id: taskId } = await taskOn('job');
  const archiving = rig.call('tasks.archive', { dir: repository.dir });
  await decide(true);
  await archiving;
  expect([existsSync(repository.dir), rig.sandbox.read('../log')]).toEqual([false, 'down\n']);
  expect(await rig.state()).toMatchObject({ tabs: [], tasks: [] });

  await start('job');
  const bringBack = () => rig.call('tasks.bringBack', { dir: main.dir, taskId });
  await expect(bringBack()).rejects.toThrow('Archive that one first');
  expect(
    (await rig.call('review.read', { id: (await taskOn('job')).leadId, ignoresWhitespace: false })).viewed,
  ).toEqual([]);
  await rig.call('tasks.archive', { dir: repository.dir, skipsTeardown: true });
  await rig.kill();
  await rig.start();
  expect(await rig.call('tasks.list', { withArchived: true })).toMatchObject([{ stage: 'archived' }, { id: taskId }]);
  await bringBack();
  expect(['b.ts', '.env'].map((name) => repository.read(name))).toEqual(['b\n', 'KEY=1\n']);
  // What is unread is the tear-down's own file.
  expect(await taskOn('job')).toMatchObject({ id: taskId, leadId: id, files: 2, unread: 1 });
  await rig.reaches(id, { conversationId: 'ses_job', pid: expect.any(Number) });
});

test('a crash at any step of archiving leaves the task either open or archived, with its work', async () => {
  const { rig, main, start, taskOn } = await withTasks();
  const { repository } = await start('job');
  repository.write({ 'b.ts': 'b\n' });
  const { id: taskId } = await taskOn('job');
  for (let writes = 1, hasCrashed = true; hasCrashed; writes += 2) {
    rig.killAtWrite(writes);
    hasCrashed = await rig.call('tasks.archive', { dir: repository.dir }).then(
      () => false,
      () => true,
    );
    rig.killAtWrite(0);
    await rig.kill();
    await rig.start();
    const stages = async () => (await rig.call('tasks.list', { withArchived: true })).map(({ stage }) => stage).join();
    await expect.poll(stages).toMatch(/^(to-review|archived)$/);
    if ((await stages()) === 'archived') await rig.call('tasks.bringBack', { dir: main.dir, taskId });
    expect(repository.read('b.ts')).toBe('b\n');
  }
});

test('a worktree that the user has removed with git is no task any more, and one whose folder has vanished says so', async () => {
  const { rig, main, start, taskOn } = await withTasks();
  const [one, two] = [await start('one'), await start('two')];
  for (const { id } of [one, two]) await rig.call('sessions.close', { id });
  main.git('worktree', 'remove', one.repository.dir);
  rmSync(two.repository.dir, { recursive: true });
  expect(await rig.call('tasks.list', { withArchived: true })).toMatchObject([{ branch: 'two', stage: 'failing' }]);
  expect((await taskOn('two')).problem).toContain(two.repository.dir);
  await rig.call('tasks.archive', { dir: two.repository.dir });
  expect([(await rig.state()).tasks, main.git('worktree', 'list').split('\n').length]).toEqual([[], 1]);
});
