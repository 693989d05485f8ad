import { join } from 'node:path';
import { expect } from 'vitest';
import { lines, Repository } from '../../support/repository';
import { Rig } from './rig';

/** A core and a repository. With `hasRemote`, `colleague` is another clone of its origin. */
export async function withTasks({ hasRemote = false, files = {} } = {}) {
  const rig = await Rig.start();
  const main = Repository.at(rig.sandbox.project, rig.sandbox.env, { 'a.ts': lines(20), ...files });
  const [origin, colleague] = ['origin.git', 'colleague'].map((name) => main.in(join(main.dir, '..', name)));
  if (hasRemote) {
    main.git('init', '--quiet', '--bare', origin.dir);
    main.git('remote', 'add', 'origin', origin.dir);
    main.git('push', '--quiet', '--set-upstream', 'origin', 'main');
    main.git('clone', '--quiet', origin.dir, colleague.dir);
  }
  return {
    rig,
    main,
    origin,
    colleague,
    async start(worktree: string) {
      const { id } = await rig.call('sessions.create', { agent: 'opencode', dir: main.dir, worktree });
      const tab = await rig.reaches(id, { state: 'idle' });
      return { id, tab, repository: main.in(tab.dir) };
    },
    async taskOn(branch: string) {
      return (await rig.call('tasks.list', { withArchived: false })).find((task) => task.branch === branch);
    },
    /** Has the stand-in agent take a turn, in the conversation "ses_BRANCH". */
    async turn(tab, work: () => unknown) {
      const conversation = `ses_${tab.dir.split('/').at(-1)}`;
      rig.enterConversation(tab, conversation, 'working');
      await rig.reaches(tab.id, { state: 'working' });
      await work();
      rig.enterConversation(tab, conversation, 'idle');
      await rig.reaches(tab.id, { state: 'idle' });
    },
    async decide(isAgreed: boolean) {
      await expect.poll(async () => (await rig.state()).consent).toBeDefined();
      await rig.call('workspaces.decide', { dir: main.dir, digest: (await rig.state()).consent.digest, isAgreed });
    },
  };
}
