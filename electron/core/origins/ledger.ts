import type { LineInFolder, Origin } from '@shared/origin';
import pLimit from 'p-limit';
import { Snapshots } from '../../git/snapshots';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';
import type { CommitWriter, EndedTurn } from './calls';
import { changedLines } from './changed-lines';
import { writersOfCommit } from './commit-writers';
import { explainLine } from './explain-line';
import { OriginStore } from './store';

const REPOSITORIES_AT_ONCE = 4;

/** Which turn wrote which line, in every repository on this machine. It runs on a thread of its own, or in `recto`. */
export class Ledger {
  private constructor(
    readonly store: OriginStore,
    private readonly snapshots: Snapshots,
  ) {}

  static async open(home: Home, env: Environment): Promise<Ledger> {
    const snapshots = new Snapshots(home.path('snapshots'), async () => env);
    return new Ledger(await OriginStore.open(home.path('origins')), snapshots);
  }

  /** Gives the turn's id, unless nothing that changed is surely its own. */
  async record({ start, end, overlaps, ...turn }: EndedTurn): Promise<number | undefined> {
    const checkout = await this.snapshots.open(turn.root);
    // What changed while two turns were under way is in both their diffs, and may be the work of either.
    const doubtful = new Set<string>();
    for (const other of overlaps) {
      for (const { path, change, lines, written } of await changedLines(checkout, other.start, other.end)) {
        doubtful.add(change);
        for (const index of written) doubtful.add(`${lines[index]} ${path}`);
      }
    }
    const versions = (await changedLines(checkout, start, end))
      .map((version) => ({
        ...version,
        written: version.written.filter((index) => !doubtful.has(`${version.lines[index]} ${version.path}`)),
      }))
      .filter(({ change, written }) => written.length > 0 || !doubtful.has(change));
    return versions.length > 0 ? this.store.add({ ...turn, repository: checkout.commonDir }, versions) : undefined;
  }

  async explain(question: LineInFolder): Promise<Origin> {
    return explainLine(this.store, await this.snapshots.open(question.dir), question);
  }

  async writersOfCommit(hash: string): Promise<CommitWriter[]> {
    const found = await pLimit(REPOSITORIES_AT_ONCE).map(this.store.repositories(), async (roots) => {
      for (const root of roots) {
        // A task's worktree may be gone, and so may the whole repository.
        const checkout = await this.snapshots.open(root).catch(() => undefined);
        if (checkout) return writersOfCommit(this.store, checkout, hash);
      }
      return [];
    });
    return found.flat();
  }
}
