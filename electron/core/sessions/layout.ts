import type { TerminalSize } from '@shared/terminal-stream';
import { isInside } from '../../system/files/files';
import type { SessionsFile } from './sessions-file';

/** Which workspaces are open, and what is in front. */
export class Layout {
  /** The session last shown in each workspace. */
  private readonly lastShown = new Map<string, string>();

  constructor(
    private readonly stored: Pick<SessionsFile, 'activeId' | 'activeWorkspace' | 'workspaces' | 'terminalSize'>,
    private readonly onChange: () => void,
  ) {}

  get activeId(): string | undefined {
    return this.stored.activeId;
  }

  get activeWorkspace(): string | undefined {
    return this.stored.activeWorkspace;
  }

  get workspaces(): readonly string[] {
    return this.stored.workspaces;
  }

  get terminalSize(): TerminalSize {
    return this.stored.terminalSize;
  }

  lastShownIn(workspace: string): string | undefined {
    return this.lastShown.get(workspace);
  }

  /** The open workspace that a folder belongs to; the folder itself if there is none. */
  workspaceFor(dir: string): string {
    const { workspaces, activeWorkspace = '' } = this.stored;
    const around = workspaces.filter((each) => isInside(each, dir) || isInside(`${each}.worktrees`, dir));
    return around.includes(activeWorkspace) ? activeWorkspace : (around.sort((a, b) => b.length - a.length)[0] ?? dir);
  }

  show(workspace: string | undefined, sessionId?: string): void {
    if (workspace) this.add(workspace);
    if (workspace && sessionId) this.lastShown.set(workspace, sessionId);
    this.stored.activeWorkspace = workspace;
    this.stored.activeId = sessionId;
    this.onChange();
  }

  add(workspace: string): void {
    if (this.stored.workspaces.includes(workspace)) return;
    this.stored.workspaces.push(workspace);
    this.onChange();
  }

  remove(workspace: string): void {
    this.stored.workspaces = this.stored.workspaces.filter((each) => each !== workspace);
    this.onChange();
  }

  /** It is saved with the next change: a drag of the window's edge brings hundreds. */
  noteTerminalSize({ cols, rows }: TerminalSize): void {
    this.stored.terminalSize = { cols, rows };
  }
}
