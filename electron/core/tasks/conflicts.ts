import { EventEmitter } from 'node:events';
import { setImmediate as afterPendingEvents } from 'node:timers/promises';
import type { Conflict, TabConflict } from '@shared/task';
import type { Base } from '../../git/base';
import type { Checkout } from '../../git/checkout';
import { rehearse } from '../../git/merges';
import type { Snapshots } from '../../git/snapshots';
import { coalesce } from '../../system/scheduling';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import { type Footing, footingOf, mayConflict, readBranches, readWork, type Watched, type Work } from './task-work';

interface Task {
  session: Session;
  work: Work;
  footing: Footing;
}

/** What the last look found in a worktree. `branches` are the lines of `readBranches` that it depended on. */
interface Known extends Watched {
  task?: Task;
  branches?: string;
}

interface Clash {
  /** One task against its base, or two against each other. */
  sides: { sessionId: string; root: string; other: string }[];
  files: string[];
  isMerging?: boolean;
}

function branchesFor({ work, footing: { base } }: Task, lines: string[]): string {
  const endings = [work.name, base.name, base.gone].map((name) => `/${name} `);
  return lines.filter((line) => line.endsWith('*') || endings.some((ending) => line.includes(ending))).join();
}

/** Rehearses each task's merge with its base and with the repository's other tasks. */
export class Conflicts extends EventEmitter<{ change: [] }> {
  private clashes: Clash[] = [];
  private failure: unknown;
  private readonly known = new Map<string, Known>();
  /** The conflicts of each pair of commits that the last look needed. */
  private rehearsed = new Map<string, string[]>();
  /** The next look also reads the checkouts that are too large to watch. */
  private readsUnwatched = false;

  constructor(
    private readonly sessions: Sessions,
    private readonly snapshots: Snapshots,
    private readonly baseOf: (checkout: Checkout) => Promise<Base>,
  ) {
    super();
    sessions.on('removed', () => this.known.size > 0 && void this.look());
  }

  of({ folders }: Session): TabConflict[] {
    const root = this.clashes.length > 0 && folders.root;
    return this.clashes.flatMap(({ sides, ...clash }) =>
      sides.filter((side) => side.root === root).map(({ other }) => ({ other, ...clash })),
    );
  }

  async list(): Promise<Conflict[]> {
    this.readsUnwatched = true;
    await this.look();
    if (this.failure) throw this.failure;
    return this.clashes.map(({ sides, files }) => ({ sessions: sides.map(({ sessionId }) => sessionId), files }));
  }

  /** Call when a session's checkout or base may have changed. It never rejects. */
  lookAt({ folders }: Session): Promise<void> {
    this.known.get(folders.root ?? '')?.watch.stop();
    return this.look();
  }

  /** Looks for conflicts again. Never rejects. */
  readonly look: () => Promise<void> = coalesce(async () => {
    // A watch may be about to tell of an edit that was made just before this was asked for.
    await afterPendingEvents().then(() => afterPendingEvents());
    const tasks = await this.readTasks();
    const earlier = this.rehearsed;
    [this.rehearsed, this.failure] = [new Map(), undefined];
    const clashes: Clash[] = [];
    for (const [at, task] of tasks.entries())
      clashes.push(...(await this.clashesOf(task, tasks.slice(at + 1), earlier)));
    const found = clashes.filter(({ files }) => files.length > 0);
    if (JSON.stringify(found) === JSON.stringify(this.clashes)) return;
    this.clashes = found;
    this.emit('change');
  });

  /** One session for each worktree, an agent's if there is one. */
  private candidates(): Map<string, Session> {
    const found = new Map<string, Session>();
    for (const session of this.sessions.all) {
      const { root, isLinked } = session.folders;
      if (
        root &&
        isLinked &&
        (!found.has(root) || (session.agent.hasConversations && !found.get(root)?.agent.hasConversations))
      )
        found.set(root, session);
    }
    return found;
  }

  private async readTasks(): Promise<Task[]> {
    const [candidates, readsUnwatched] = [this.candidates(), this.readsUnwatched];
    this.readsUnwatched = false;
    const earlier = [...this.known.values()].flatMap(({ task }) => task ?? []);
    const bases = earlier.flatMap(({ footing: { base } }) => [base.name, base.gone ?? []].flat());
    const listings = new Map<string, Promise<string[]>>();
    const branchesIn = (checkout: Checkout): Promise<string[]> => {
      const listing = listings.get(checkout.commonDir) ?? readBranches(checkout, bases);
      listings.set(checkout.commonDir, listing);
      return listing;
    };
    for (const [root, { watch, edition, work }] of this.known) {
      const isUnchanged = watch.state === 'unchanged' || (watch.state === 'blind' && !readsUnwatched);
      if (candidates.has(root) && isUnchanged && edition === (work?.checkout.store.edition ?? edition)) continue;
      watch.stop();
      this.known.delete(root);
    }
    const tasks: Task[] = [];
    // One whose folder has gone has nothing to merge.
    for (const [root, session] of candidates)
      tasks.push(...(await this.taskIn(root, session, branchesIn).catch(() => [])));
    return tasks;
  }

  private async taskIn(
    root: string,
    session: Session,
    branchesIn: (checkout: Checkout) => Promise<string[]>,
  ): Promise<Task[]> {
    const known: Known = this.known.get(root) ?? (await readWork(this.snapshots, root));
    this.known.set(root, known);
    const { work } = known;
    if (!work) return [];
    const lines = await branchesIn(work.checkout);
    if (known.task?.session !== session || known.branches !== branchesFor(known.task, lines)) {
      known.task = { session, work, footing: await footingOf(work, await this.baseOf(work.checkout)) };
      known.branches = branchesFor(known.task, lines);
    }
    return [known.task];
  }

  private async clashesOf(task: Task, others: Task[], earlier: Map<string, string[]>): Promise<Clash[]> {
    const { checkout, commit, merging } = task.work;
    const { base, tip } = task.footing;
    const conflictsOf = async (ours: string, theirs: string): Promise<string[]> => {
      const key = `${ours} ${theirs}`;
      try {
        const files = earlier.get(key) ?? (await rehearse(checkout.look, ours, theirs)).conflicts;
        this.rehearsed.set(key, files);
        return files;
      } catch (error) {
        // The other merges can still be tried.
        this.failure ??= error;
        return [];
      }
    };
    const sideOf = ({ session, work }: Task, other: string): Clash['sides'][number] => ({
      sessionId: session.id,
      root: work.checkout.root,
      other,
    });
    const clashes: Clash[] = [];
    if (merging?.files.length)
      clashes.push({ sides: [sideOf(task, merging.other)], files: merging.files, isMerging: true });
    else if (tip) clashes.push({ sides: [sideOf(task, base.name)], files: await conflictsOf(tip, commit) });
    for (const other of others) {
      if (other.work.checkout.commonDir !== checkout.commonDir || !mayConflict(task.footing, other.footing)) continue;
      const sides = [sideOf(task, other.work.name), sideOf(other, task.work.name)];
      clashes.push({ sides, files: await conflictsOf(commit, other.work.commit) });
    }
    return clashes;
  }
}
