import type { Worktree } from '@shared/workspace';
import type { Agent } from '../../agents/agent';
import type { Git } from '../../git/git';
import { addWorktree, checkRemoval, listWorktrees, removeWorktree } from '../../git/worktrees';
import { isInside, resolveFolder } from '../../system/files/files';
import type { RunBoard } from '../runs/run-board';
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';

interface Parts {
  git: Git;
  sessions: Sessions;
  runs: Pick<RunBoard, 'all'>;
  openSession(agent: Agent, dir: string, args: string[], details: SessionDetails): Promise<Session>;
}

/** Sessions in worktrees of their own. */
export class Tasks {
  constructor(private readonly parts: Parts) {}

  async open(agent: Agent, given: string, args: string[], branch: string): Promise<Session> {
    const { git, sessions, openSession } = this.parts;
    const origin = await resolveFolder(given);
    const { top, dir } = await addWorktree(git, origin, branch);
    try {
      return await openSession(agent, dir, args, { workspace: sessions.layout.workspaceFor(origin) });
    } catch (error) {
      const risks = { uncommitted: [], ignored: [], unmerged: 0 };
      await removeWorktree(git, origin, { dir: top, risks }).catch(() => {});
      throw error;
    }
  }

  listWorktrees(dir: string): Promise<Worktree[]> {
    return listWorktrees(this.parts.git, dir);
  }

  async removeWorktree(dir: string, worktree: Worktree): Promise<void> {
    const { git, sessions, runs } = this.parts;
    if (runs.all.some(({ options, result }) => !result && isInside(worktree.dir, options.dir)))
      throw new Error('A run is working there. Stop it first.');
    await checkRemoval(git, dir, worktree);
    // Before the removal's own look, so that nothing writes there after it.
    await Promise.all(
      sessions.all.filter(({ record }) => isInside(worktree.dir, record.dir)).map((each) => sessions.close(each)),
    );
    await removeWorktree(git, dir, worktree);
  }
}
