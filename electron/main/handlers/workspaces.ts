import { listSubfolders } from '../../core/workspaces/folders';
import { listWorktrees, removeWorktree } from '../../git/worktrees';
import { isInside } from '../../system/files/files';
import type { Recto } from '../recto';
import type { AppWindow } from '../window';
import type { HandlersOf } from './handlers';

export function workspaceHandlers(recto: Recto, window: AppWindow): HandlersOf<'workspaces' | 'worktrees'> {
  const { workingSets, sessions } = recto;
  return {
    async 'workspaces.pick'() {
      const [dir] = await window.pick({ title: 'Open a workspace', properties: ['openDirectory', 'createDirectory'] });
      if (dir) await recto.openWorkspace(dir);
    },
    'workspaces.folders': ({ dir }) => listSubfolders(dir),
    'workspaces.close': ({ dir }) => recto.workspaces.close(dir),
    'workspaces.offer': ({ dir }) => workingSets.offerFor(dir),
    'workspaces.decide': ({ digest, isAgreed }) => workingSets.decide(digest, isAgreed),
    'workspaces.save': ({ dir }) => workingSets.save(dir),

    'workspaces.up'({ dir }) {
      window.show();
      return workingSets.up(dir);
    },

    async 'workspaces.import'({ dir, isWritten }) {
      const { convertTmuxIde, writeConversion } = await import('../../core/workspaces/tmux-ide');
      const conversion = await convertTmuxIde(dir);
      if (isWritten) await writeConversion(conversion);
      return conversion;
    },

    'worktrees.list': async ({ dir }) => listWorktrees(await recto.git(), dir),

    async 'worktrees.remove'({ dir, worktree }) {
      // First, so that nothing writes there between the last look and the removal.
      await Promise.all(
        sessions.all.filter(({ record }) => isInside(worktree.dir, record.dir)).map((tab) => sessions.close(tab)),
      );
      if (recto.runs.all.some(({ options, result }) => !result && isInside(worktree.dir, options.dir)))
        throw new Error('A run is working there. Stop it first.');
      await removeWorktree(await recto.git(), dir, worktree);
    },
  };
}
