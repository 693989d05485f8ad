import type { Side, Split } from '@shared/app-state';
import { LIMITS } from '@shared/limits';
import type { TerminalSize } from '@shared/terminal-stream';
import { isInside } from '../../system/files/files';
import type { SessionsFile } from './sessions-file';

/** Which workspaces are open, and which sessions show together. */
export class Layout {
  constructor(
    private readonly stored: Pick<SessionsFile, 'workspaces' | 'splits' | 'terminalSize'>,
    private readonly onChange: () => void,
  ) {}

  get workspaces(): readonly string[] {
    return this.stored.workspaces;
  }

  get splits(): Split[] {
    return this.stored.splits;
  }

  get terminalSize(): TerminalSize {
    return this.stored.terminalSize;
  }

  /** The open workspace that a folder belongs to; the folder itself if there is none. */
  workspaceFor(dir: string): string {
    const around = this.workspaces.filter((each) => isInside(each, dir) || isInside(`${each}.worktrees`, dir));
    return around.sort((a, b) => b.length - a.length)[0] ?? dir;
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

  move(workspace: string, before: string | undefined): void {
    const others = this.workspaces.filter((each) => each !== workspace);
    if (workspace === before || !this.workspaces.includes(workspace)) return;
    const at = others.indexOf(before ?? '');
    this.stored.workspaces = others.toSpliced(at < 0 ? others.length : at, 0, workspace);
    this.onChange();
  }

  /** The sessions that are on screen together with this one, which is among them. */
  shownWith(id: string): string[] {
    return this.splits.find(({ ids }) => ids.includes(id))?.ids ?? [id];
  }

  /** Throws if a split has no room for one more. */
  checkRoomBeside(id: string): void {
    if (this.shownWith(id).length >= LIMITS.splitTerminals)
      throw new Error(`A split holds up to ${LIMITS.splitTerminals} terminals. Take one out first.`);
  }

  split(id: string, besideId: string, side: Side): void {
    if (id === besideId) return;
    if (!this.shownWith(besideId).includes(id)) this.checkRoomBeside(besideId);
    this.unsplit(id);
    const own = this.splits.find(({ ids }) => ids.includes(besideId));
    const { ids, isStacked } = own ?? { ids: [besideId], isStacked: side === 'top' || side === 'bottom' };
    const at = ids.indexOf(besideId) + (side === 'right' || side === 'bottom' ? 1 : 0);
    this.setSplits([...this.splits.filter((each) => each !== own), { ids: ids.toSpliced(at, 0, id), isStacked }]);
  }

  rotateSplit(id: string): void {
    this.setSplits(
      this.splits.map((split) => (split.ids.includes(id) ? { ...split, isStacked: !split.isStacked } : split)),
    );
  }

  unsplit(id: string): void {
    this.setSplits(this.splits.map((split) => ({ ...split, ids: split.ids.filter((each) => each !== id) })));
  }

  /** The size is only saved with the next other change, since a drag of the window's edge brings hundreds. */
  noteTerminalSize({ cols, rows }: TerminalSize): void {
    this.stored.terminalSize = { cols, rows };
  }

  private setSplits(splits: Split[]): void {
    this.stored.splits = splits.filter(({ ids }) => ids.length > 1);
    this.onChange();
  }
}
