import { expect, onTestFinished, test } from 'vitest';
import { GH_PATHS, startGithub } from '../forge/github';
import { host } from '../forge/hosted';
import { Repository } from '../support/repository';
import { canHaveHost } from '../support/ssh-host';
import { HostRig } from './host-rig';

test.skipIf(!canHaveHost || !GH_PATHS.current)(
  'a host’s task is checked, alone and together, and its pull request is opened and merged with the host’s gh',
  async () => {
    const [rig, github] = [await HostRig.start(), await startGithub()];
    onTestFinished(() => github.close());
    const { near, far } = rig;
    const there = Repository.at(far.sandbox.project, far.sandbox.env, { 'a.ts': 'a\n' });
    const { project } = host(github, far.sandbox, there);
    const tab = await rig.open('opencode', { worktree: 'job' });
    const { id, dir } = tab;
    far.enterConversation(tab, 'ses_a');
    const work = there.in(dir.replace('mill:', ''));
    const task = async () => (await near.state()).tasks[0];

    await expect(near.call('checks.run', { id })).rejects.toThrow('Run checks');
    await expect.poll(async () => (await rig.view()).machine.checkQuestion).toMatchObject({ dir });
    await near.call('checks.agree', {
      dir,
      command: 'echo "see a.ts:1"; test -e b.ts',
      when: 'asked',
      sendsFailures: false,
    });
    expect(await near.call('checks.run', { id })).toMatchObject({ state: 'failed' });
    await expect
      .poll(async () => (await near.state()).inbox)
      .toContainEqual(expect.objectContaining({ checkout: dir }));
    const checkId = (await task()).check.id;
    expect(Buffer.from((await near.call('checks.log', { dir, checkId, from: 0 })).bytes).toString()).toContain(
      'a.ts:1',
    );
    expect(await near.call('checks.findFiles', { dir, paths: ['a.ts', 'b.ts'] })).toEqual([work.path('a.ts'), null]);
    expect(await near.call('checks.sendFailures', { dir, checkId })).toEqual({ id });

    work.commit({ 'b.ts': 'b\n' });
    expect(await near.call('together.run', { dir: rig.dir })).toMatchObject({ state: 'passed', tasks: [{ dir }] });
    const { branch, commit, remote } = await near.call('landing.read', { dir });
    const { draft, ...offer } = await near.call('pullRequests.offer', { dir });
    await near.call('pullRequests.open', {
      dir,
      branch,
      commit,
      remote,
      project: offer.project,
      ...draft,
      isDraft: false,
    });
    await expect.poll(task).toMatchObject({ pullRequest: { number: 1, state: 'open' } });
    await near.call('pullRequests.merge', { dir, number: 1, commit, base: 'main', method: 'merge' });
    await expect.poll(task).toMatchObject({ stage: 'landed' });
    expect(project.pull(1).state).toBe('merged');
  },
);
