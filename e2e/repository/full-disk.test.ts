// On a real file system with no room left. Mounting one needs root.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { digestOf } from '../../electron/writer/kept-bytes';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { lines, Repository } from '../support/repository';

test.runIf(process.platform === 'linux').for([0, 40, 300])(
  'with %i KiB free, a revert, a commit, a merge, a squash and an update say that the disk is full, and change nothing',
  async (free, { skip }) => {
    const HOME = mkdtempSync(join(tmpdir(), 'full'));
    const disk = mkdtempSync(join(HOME, 'disk'));
    if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'recto-test', disk]).status !== 0) skip();
    onTestFinished(() => void execFileSync('umount', ['--lazy', disk]));
    const main = Repository.at(
      join(disk, 'main'),
      { HOME, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' },
      { 'data.txt': lines(100_000) },
    );
    const [task, desk] = [main.worktree('task'), new Desk(main)];
    const refuses = async (act: () => Promise<unknown>) => {
      const state = () =>
        [main, task].map((each) => [
          Object.entries(filesUnder(each.dir)).map(([path, state]) => [path, digestOf(Buffer.from(state))]),
          each.git('--no-optional-locks', 'status'),
        ]);
      const before = state();
      main.write({ '../spare': Buffer.alloc(free << 10) });
      spawnSync('dd', ['if=/dev/zero', `of=${disk}/filler`, 'bs=4k']);
      rmSync(join(disk, 'spare'));
      const said = await act().then(
        (landed) => landed?.summary,
        ({ message }) => message,
      );
      expect([said, state(), await desk.writer.list()]).toEqual([
        expect.stringMatching(/^The disk is full.*Free some room/),
        before,
        [],
      ]);
      rmSync(join(disk, 'filler'));
    };
    task.write({ 'data.txt': 'short\n' });
    const all = await desk.all(task);
    await refuses(async () => desk.writer.revert(await desk.open(task), 'it', all));
    task.write({
      'data.txt': lines(100_001),
      'a.txt': 'first\n',
      'noise.txt': execFileSync('head', ['-c', '400000', '/dev/urandom']),
    });
    await refuses(() => desk.commit(task));
    task.commit();
    await refuses(() => desk.merge(task));
    await refuses(() => desk.merge(task, { method: 'squash', message: 'All' }));
    await refuses(() => desk.update(main, desk.updateOrder(main, 'task')));
  },
);
