import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { installFaults, withFault } from '../oracle/faults';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { lines, Repository } from '../support/repository';
import { isWindows } from '../support/system';
import { stateOf, withTask } from './landing-support';

installFaults();

test('a revert that removes one folder and makes another changes nothing, at whichever step the disk fills', async () => {
  const repository = Repository.alone({ 'old/a.txt': 'a\n' });
  const desk = new Desk(repository);
  const turn = await desk.turn(repository, () => {
    rmSync(repository.path('old'), { recursive: true });
    repository.write({ 'new/b.txt': 'b\n' });
  });
  const [checkout, before] = [await desk.open(repository), filesUnder(repository.dir)];
  for (let at = 1; ; at++) {
    const { error } = await withFault({ kind: 'full', at }, () => desk.writer.revert(checkout, 'it', turn));
    if (!error) break;
    expect([at, error.message, filesUnder(repository.dir)]).toEqual([at, expect.stringContaining('is full'), before]);
  }
  expect(repository.git('status', '--porcelain')).toBe('');
});

const ACTS = {
  'a partial commit': (desk, task) => desk.commit(task, { leftOut: ['a.txt'] }),
  'a squash': (desk, task) => desk.merge(task, { method: 'squash', message: 'All', leftOut: ['a.txt', 'new.txt'] }),
  'an update': (desk, task) => desk.update(task, desk.updateOrder(task, 'origin/main')),
};

test.skipIf(isWindows).each(Object.keys(ACTS))(
  '%s changes nothing or is whole, at whichever step the process dies',
  { timeout: 180_000 },
  async (name) => {
    const { main, task } = withTask();
    const other = main.worktree('other');
    other.commit({ 'theirs.txt': 't\n' });
    task.git('merge', '--quiet', 'other');
    task.commit({ 'own.txt': 'o\n' });
    other.commit({ 'a.txt': lines(9, { 1: 'theirs' }), 'more/b.txt': 'b\n' });
    main.git('remote', 'add', 'origin', '../nowhere');
    main.git('update-ref', 'refs/remotes/origin/main', 'other');
    task.write({ 'a.txt': lines(9, { 9: 'staged' }), 'new.txt': 'n\n' });
    task.git('add', 'a.txt');
    const before = stateOf(main, task);
    for (let at = 1, isDone = false; !isDone; at++) {
      const { value, hasStruck } = await withFault({ kind: 'kill', at }, () => ACTS[name](new Desk(main), task));
      const next = new Desk(main);
      await next.writer.recover();
      if ((await next.writer.list())[0]?.state === 'made') await next.reverseLatest();
      expect([at, stateOf(main, task)]).toEqual([at, before]);
      isDone = !hasStruck;
      if (isDone) expect(value).toMatchObject({ isDone: true });
    }
  },
);
