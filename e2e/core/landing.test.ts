import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lines } from '../support/repository';
import { withTasks } from './support/task-rig';

async function withLanding(options = {}) {
  const given = await withTasks(options);
  const { id, repository } = await given.start('topic');
  const { dir } = repository;
  const read = () => given.rig.call('landing.read', { dir });
  const land = async (name, more = {}) => given.rig.call(name, { dir, ...(await read()), ...more });
  return { ...given, id, dir, repository, read, land };
}

const WAYS = {
  merged: (into, branch) => into.git('merge', '--no-edit', branch),
  squashed(into, branch) {
    into.git('merge', '--squash', branch);
    into.commit();
  },
  rebased: (into, branch) => into.git('cherry-pick', `HEAD..${branch}`),
};

test.for(Object.keys(WAYS).flatMap((way) => ['main', 'origin/main'].map((base) => [way, base])))(
  'work that was %s into %s reads as landed, even after the base has edited it, and until there is more',
  async ([way, base]) => {
    const { main, colleague, repository, read, taskOn } = await withLanding({ hasRemote: true });
    repository.commit({ 'a.ts': lines(20, { 2: 'topic' }) });
    repository.commit({ 'b.ts': 'b\n' });
    repository.git('push', '--quiet', 'origin', 'topic');
    expect((await taskOn('topic')).isLanded).toBe(false);
    const unlanded = await read();
    expect([unlanded.commits, unlanded.isLanded, unlanded.landedIn]).toEqual([2, false, undefined]);

    const into = base === 'main' ? main : colleague;
    into.git('fetch', '--quiet');
    into.commit({ 'c.ts': 'c\n' });
    WAYS[way](into, 'origin/topic');
    into.commit({ 'a.ts': lines(20, { 2: 'edited since' }) });
    if (into === colleague) into.git('push', '--quiet');
    main.git('fetch', '--quiet');
    const before = main.fingerprint();
    expect(await read()).toMatchObject({ isLanded: true, landedIn: base });
    expect(main.fingerprint()).toEqual(before);

    repository.write({ 'notes.md': 'mine\n' });
    expect(await read()).toMatchObject({ isLanded: false, landedIn: base });
    repository.commit();
    expect((await read()).landedIn).toBeUndefined();
  },
);

test('only the task’s own commits and files count, though the local base is stale', async () => {
  const { colleague, repository, read } = await withLanding({ hasRemote: true });
  for (const name of ['x.ts', 'y.ts']) colleague.commit({ [name]: name });
  colleague.git('push', '--quiet');
  repository.git('pull', '--quiet', '--ff-only', 'origin', 'main');
  repository.commit({ 'b.ts': 'b\n' });
  expect(await read()).toMatchObject({ commits: 1, committed: [{ path: 'b.ts' }], squashMessage: 'Change b.ts' });
});

test('a base that only the remote has is pushed for, under its name there, and gets no merge', async () => {
  const { rig, main, id, repository, read, land } = await withLanding({ hasRemote: true });
  main.git('push', '--quiet', 'origin', 'main:release');
  await rig.call('review.setBase', { id, name: 'origin/release' });
  repository.commit({ 'b.ts': 'b\n' });
  const { base, pullRequestBase, commits } = await read();
  expect([base, pullRequestBase, commits]).toEqual([undefined, 'release', 1]);
  expect(await land('landing.push', { base: pullRequestBase })).toMatchObject({ isDone: true });
});

test('with no session, it tells what is not viewed and which comments are open or unsent, and lands all the same', async () => {
  const { rig, main, id, dir, repository, read, land } = await withLanding();
  repository.commit({ 'one.ts': '1\n', 'two.ts': '2\n' });
  const { tree } = await rig.call('review.read', { id, ignoresWhitespace: false });
  const comment = { on: 'changes', quote: '', snapshot: tree, file: 'one.ts', line: 1, side: 'new' };
  const target = { kind: 'changes', checkout: dir };
  await rig.viewer.send({ ...target, to: id, tree }, { comments: [{ ...comment, text: 'Why 1?' }] });
  const unsent = { ...comment, id: 'later', file: 'two.ts', text: 'And 2?' };
  await rig.call('answers.edit', { target, edits: [{ part: 'comments', key: unsent.id, value: unsent }] });
  repository.write({ 'three.ts': '3\n' });
  await rig.call('sessions.close', { id });
  expect(await read()).toMatchObject({
    uncommitted: [{ path: 'three.ts' }],
    committed: [{ path: 'one.ts' }, { path: 'two.ts' }],
    unread: ['one.ts', 'three.ts'],
    comments: [
      { id: 'later', file: 'two.ts', text: 'And 2?', isSent: false },
      { file: 'one.ts', text: 'Why 1?', isSent: true },
    ],
  });
  expect(await land('landing.merge', { leftOut: ['three.ts'] })).toMatchObject({ isDone: true });
  expect(main.git('ls-files')).toBe('a.ts\none.ts\ntwo.ts');
});

test('uncommitted work has not landed, before the first commit or when it takes every commit back', async () => {
  const { repository, read } = await withLanding();
  repository.write({ 'b.ts': 'b\n' });
  expect((await read()).landedIn).toBeUndefined();
  repository.commit();
  rmSync(repository.path('b.ts'));
  expect(await read()).toMatchObject({ isLanded: false, commits: 1, uncommitted: [{ status: 'deleted' }] });
});

test('the way to merge is remembered for the repository, through a restart', async () => {
  const { rig, main, dir, read } = await withLanding();
  expect((await read()).mergeMethod).toBe('merge');
  await rig.call('landing.chooseMethod', { dir, method: 'squash' });
  await rig.kill();
  await rig.start();
  expect((await rig.call('landing.read', { dir: main.dir })).mergeMethod).toBe('squash');
});

test('two working trees are compared with their uncommitted work, and a branch as the base says that it is not that', async () => {
  const { rig, main, start, id, dir, repository } = await withLanding();
  const other = (await start('other')).repository;
  repository.commit({ 'same.ts': 'same\n' });
  repository.write({ 'a.ts': lines(20, { 2: 'topic' }) });
  other.write({ 'a.ts': lines(20, { 2: 'other' }), 'same.ts': 'same\n', 'own.ts': 'own\n' });
  const before = main.fingerprint();
  const { from, files } = await rig.call('attempts.compare', { dir, other: other.dir });
  expect(files).toMatchObject([
    { path: 'a.ts', hunks: expect.stringContaining('-other\n+topic\n') },
    { path: 'own.ts', status: 'deleted' },
  ]);
  expect(await rig.call('attempts.text', { dir, tree: from, path: 'a.ts' })).toBe(other.read('a.ts'));
  expect(await rig.call('attempts.hunks', { dir, ...files[0] })).toBe(files[0].hunks);
  expect(main.fingerprint()).toEqual(before);

  const notes = async (name: string) => {
    await rig.call('review.setBase', { id, name });
    return (await rig.call('review.list', { id, since: 'base' })).notes;
  };
  expect(await notes('other')).toEqual([expect.stringContaining('committed or not, is not compared')]);
  expect(await notes('main')).toEqual([]);

  main.git('clone', '--quiet', main.dir, `${main.dir}-copy`);
  await expect(rig.call('attempts.compare', { dir, other: `${main.dir}-copy` })).rejects.toThrow('one repository');
  await expect(rig.call('attempts.read', { dir: main.dir })).rejects.toThrow('not the folder of an open task');
});
