import { expect, test } from 'vitest';
import { lines, Repository } from '../support/repository';
import { canHaveHost } from '../support/ssh-host';
import { HostRig } from './host-rig';

test.skipIf(!canHaveHost)(
  'a host’s task is listed with this machine’s, updated, archived and brought back',
  async () => {
    const rig = await HostRig.start();
    const { near, far } = rig;
    const [here, there] = [near, far].map(({ sandbox }) =>
      Repository.at(sandbox.project, sandbox.env, { 'a.ts': lines(20) }),
    );
    await near.call('sessions.create', { agent: 'opencode', dir: here.dir, worktree: 'job' });
    const { id } = await near.call('sessions.create', { agent: 'opencode', dir: rig.dir, worktree: 'job' });
    const { dir } = await near.reaches(id, { state: 'idle' });
    const work = there.in(dir.replace('mill:', ''));
    work.write({ 'b.ts': 'b\n' });
    there.commit({ 'c.ts': 'c\n' });
    const all = () => near.call('tasks.list', { withArchived: true });
    const [, task] = await all();
    expect(await all()).toMatchObject([
      { host: null, stage: 'empty' },
      { host: 'mill', dir, repository: rig.dir, stage: 'to-review', behind: 1, sessions: [id] },
    ]);
    expect(await near.call('tasks.update', { dir, commit: task.latest.commit })).toMatchObject({ isDone: true });
    await near.call('tasks.archive', { dir });
    await expect.poll(async () => (await near.state()).tasks).toMatchObject([{ host: null }]);
    expect(await near.call('tasks.archived')).toMatchObject([{ dir, stage: 'archived' }]);
    await near.call('tasks.bringBack', { dir, taskId: task.id });
    expect([work.read('b.ts'), work.read('c.ts')]).toEqual(['b\n', 'c\n']);
    await expect.poll(async () => (await near.state()).tasks[1]).toMatchObject({ dir, leadId: id, behind: 0 });
    expect((await near.state()).repositories).toMatchObject([{ dir: here.dir }, { dir: rig.dir }]);
  },
);
