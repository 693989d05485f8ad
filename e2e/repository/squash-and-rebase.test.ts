import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lines } from '../support/repository';
import { isWindows } from '../support/system';
import { holdIn, signWithStandIn, stateOf, stop, withTask } from './landing-support';

const subjects = (repository, range = 'main') => repository.git('log', '--format=%s', range).split('\n');

/** The task has merged in a commit of origin/main that the local main lacks. */
function behindOrigin() {
  const { main, task, desk } = withTask();
  const other = main.worktree('other');
  other.commit({ 'theirs.txt': 't\n' });
  main.git('remote', 'add', 'origin', '../nowhere');
  main.git('update-ref', 'refs/remotes/origin/main', 'other');
  task.commit({ 'one.txt': '1\n' });
  task.git('merge', '--quiet', 'origin/main');
  task.commit({ 'two.txt': '2\n' });
  return { main, task, desk, other };
}

describe.each([
  ['squash', ['All of it']],
  ['rebase', ['Change two.txt', 'Change one.txt']],
] as const)('a %s', (method, own) => {
  const order = { method, message: 'All of it\n\nWith a body.' };

  test.each(['checked out', 'not checked out'])('lands on a base that is %s, signed, and is undone', async (how) => {
    const { main, task, desk } = withTask();
    task.commit({ 'one.txt': '1\n' });
    task.commit({ 'two.txt': '2\n' });
    task.git('branch', 'stacked', 'HEAD^');
    main.commit({ 'main.txt': 'm\n' });
    if (how !== 'checked out') main.git('switch', '--quiet', '--detach');
    main.git('config', 'rebase.updateRefs', 'true');
    signWithStandIn(main);
    task.write({ 'later.txt': 'l\n' });
    const [before, branches] = [stateOf(main, task), main.git('rev-parse', 'task', 'stacked')];

    expect(await desk.merge(task, { ...order, leftOut: ['later.txt'] })).toMatchObject({ isDone: true });
    expect(subjects(main)).toEqual([...own, 'Change main.txt', 'Change a.txt']);
    expect(main.git('cat-file', 'commit', 'main')).toContain('gpgsig');
    expect([main.git('status', '--porcelain'), existsSync(main.path('two.txt'))]).toEqual(['', how === 'checked out']);
    expect([main.git('rev-parse', 'task', 'stacked'), task.git('status', '--porcelain')]).toEqual([
      branches,
      '?? later.txt',
    ]);
    for (const again of ['merge', 'squash', 'rebase'] as const)
      expect(await desk.merge(task, { ...order, method: again, leftOut: ['later.txt'] })).toMatchObject(
        stop('main has all of task already'),
      );
    await desk.reverseLatest();
    expect(stateOf(main, task)).toEqual(before);
  });

  test('leaves the remote’s commits as they are, and its undo takes the base all the way back', async () => {
    const { main, task, desk } = behindOrigin();
    const before = stateOf(main, task);
    expect(await desk.merge(task, order)).toMatchObject({
      isDone: true,
      summary: expect.stringContaining('origin/main'),
    });
    expect(main.git('rev-parse', `main~${own.length}`)).toBe(main.git('rev-parse', 'origin/main'));
    expect([subjects(main, 'origin/main..main'), main.read('theirs.txt')]).toEqual([own, 't\n']);
    await desk.reverseLatest();
    expect(stateOf(main, task)).toEqual(before);
  });

  test('stops at a base that has diverged from the remote’s, and at work that the remote has', async () => {
    const { main, task, desk, other } = behindOrigin();
    main.commit({ 'unpushed.txt': 'u\n' });
    expect(await desk.merge(task, order)).toMatchObject(stop('Pull origin/main into main first'));
    other.commit({ 'one.txt': '1\n', 'two.txt': '2\n' });
    main.git('update-ref', 'refs/remotes/origin/main', 'other');
    expect(await desk.merge(task, order)).toMatchObject(stop('origin/main has all of task already'));
  });

  test.skipIf(isWindows).each(['refuses', 'is stopped'])('changes nothing if its hook %s', async (how) => {
    const { main, task, desk } = behindOrigin();
    const before = stateOf(main, task);
    const hook = holdIn(main, method === 'squash' ? 'pre-commit' : 'pre-rebase', 'exit 1');
    const landing = desk.merge(task, order);
    await hook.reached(desk);
    await (how === 'refuses' ? hook.release() : desk.writer.stop(desk.writer.running[0].id));
    expect(await landing).toMatchObject(stop('Nothing was merged'));
    expect([stateOf(main, task), await desk.writer.list()]).toEqual([before, []]);
  });

  test('that is undone after its task has gone leaves the work on a branch', async () => {
    const { main, task, desk } = behindOrigin();
    await desk.merge(task, order);
    main.git('worktree', 'remove', task.dir);
    main.git('branch', '-D', 'task');
    main.git('-c', 'gc.reflogExpireUnreachable=now', 'gc', '--quiet', '--prune=now');
    await desk.reverseLatest();
    expect([existsSync(main.path('two.txt')), main.git('show', 'task:two.txt')]).toEqual([false, '2']);
  });
});

test('a commit that conflicts stops a rebase by name, and the task can be squashed', async () => {
  const { main, task, desk } = withTask();
  task.commit({ 'a.txt': lines(9, { 2: 'task' }) });
  const culprit = task.git('log', '-1', '--format=%h “%s”');
  main.commit({ 'a.txt': lines(9, { 2: 'main' }) });
  task.mergeWithConflict('main');
  task.commit({ 'a.txt': lines(9, { 2: 'both' }) });
  const before = stateOf(main, task);
  expect((await desk.merge(task, { method: 'rebase' })).summary).toBe(
    `The commit ${culprit} conflicts with main in a.txt. Nothing was merged. Squash instead: as a whole, task fits main.`,
  );
  expect(await desk.merge(task, { method: 'squash', message: ' ' })).toMatchObject(stop('needs a message'));
  expect(stateOf(main, task)).toEqual(before);
  expect(await desk.merge(task, { method: 'squash', message: 'Both' })).toMatchObject({ isDone: true });
  expect(main.read('a.txt')).toBe(lines(9, { 2: 'both' }));
});

test('a rebase does not drop what was changed in a merge', async () => {
  const { main, task, desk } = withTask();
  task.commit({ 'one.txt': '1\n' });
  main.commit({ 'main.txt': 'm\n' });
  task.git('merge', '--quiet', '--no-commit', 'main');
  task.commit({ 'mended.txt': 'x\n' });
  expect(await desk.merge(task, { method: 'rebase' })).toMatchObject(stop('which a rebase would drop'));
});

test('a squash’s hooks run beside the base’s ignored files, and may change its files and its message', async () => {
  const { main, task, desk } = withTask({ '.gitignore': 'tools\n' });
  main.write({ 'tools/format': 'echo formatted > b.txt; git add b.txt' });
  task.commit({ 'b.txt': 'b\n' });
  main.hook('pre-commit', 'sh tools/format');
  main.hook('commit-msg', 'echo Reworded > "$1"');
  const before = stateOf(main, task);
  expect(await desk.merge(task, { method: 'squash', message: 'Ours' })).toMatchObject({ isDone: true });
  expect([subjects(main)[0], main.git('show', 'main:b.txt')]).toEqual(['Reworded', 'formatted']);
  await desk.reverseLatest();
  expect(stateOf(main, task)).toEqual(before);
});
