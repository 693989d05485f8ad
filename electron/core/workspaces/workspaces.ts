import { sep } from 'node:path';
import type { Workspace } from '@shared/app-state';
import { isInside } from '../../system/files/files';
import type { Sessions } from '../sessions/sessions';

/** Each folder's own name, with as many parents as it takes to tell it from the others. */
export function nameWorkspaces(dirs: string[]): Workspace[] {
  const ending = (dir: string, parts: number): string => dir.split(sep).slice(-parts).join(sep) || dir;
  return dirs.map((dir) => {
    let parts = 1;
    while (dirs.some((other) => other !== dir && ending(other, parts) === ending(dir, parts))) parts++;
    return { dir, name: ending(dir, parts) };
  });
}

/** The open folders, each with its own tabs. */
export class Workspaces {
  /** The tab last shown in each. */
  private readonly lastShown = new Map<string, string>();

  constructor(private readonly sessions: Sessions) {
    sessions.on('change', () => {
      const { active } = sessions;
      if (active) this.lastShown.set(active.record.workspace, active.id);
    });
  }

  /** The open workspace that a folder belongs to; the folder itself if there is none. */
  containing(dir: string): string {
    const { workspaces, activeWorkspace = '' } = this.sessions.stored;
    const around = workspaces.filter(
      (workspace) => isInside(workspace, dir) || isInside(`${workspace}.worktrees`, dir),
    );
    return around.includes(activeWorkspace) ? activeWorkspace : (around.sort((a, b) => b.length - a.length)[0] ?? dir);
  }

  show(dir: string | undefined): void {
    const { stored, all } = this.sessions;
    if (dir && !stored.workspaces.includes(dir)) stored.workspaces.push(dir);
    const tabs = all.filter(({ record }) => record.workspace === dir);
    const tab = tabs.find(({ id }) => id === this.lastShown.get(dir ?? '')) ?? tabs[0];
    Object.assign(stored, { activeWorkspace: dir, activeId: undefined });
    if (tab) this.sessions.activate(tab);
    else this.sessions.changed();
  }

  async close(dir: string): Promise<void> {
    const { sessions } = this;
    const { stored } = sessions;
    stored.workspaces = stored.workspaces.filter((each) => each !== dir);
    this.show(stored.activeWorkspace === dir ? stored.workspaces.at(-1) : stored.activeWorkspace);
    await Promise.all(sessions.all.filter(({ record }) => record.workspace === dir).map((tab) => sessions.close(tab)));
  }
}
