import { EventEmitter } from 'node:events';
import { setImmediate as afterPendingEvents } from 'node:timers/promises';
import { messageOf } from '@shared/errors';
import pLimit from 'p-limit';
import type { Base } from '../../git/base';
import { CHECKOUTS_AT_ONCE, type Checkout } from '../../git/checkout';
import { RefWatch } from '../../git/ref-watch';
import type { Snapshots } from '../../git/snapshots';
import { coalesce } from '../../system/scheduling';
import { type Clash, Rehearsals } from './rehearsals';
import { type Footing, footingOf, readBranches, readWork, type Watched, type Work } from './task-work';

/** Edits, and git's own work, come in bursts. */
const SETTLE_MS = 1000;
/** Looks that nobody has asked for take at most about a tenth of the time, however often files change. */
const REST_PER_LOOK = 9;
const LONGEST_REST_MS = 20_000;
/** Checkouts that are too large to watch are read now and then, in about a fiftieth of the time. */
const POLL_MS = { least: 10_000, most: 60_000 };
const REST_PER_POLL = 49;

export interface Standing {
  work: Work;
  footing: Footing;
}

/** What the last look found in a worktree. `branches` are the lines of `readBranches` that it depended on. */
interface Known extends Watched {
  standing?: Standing;
  branches?: string;
}

interface Parts {
  snapshots: Snapshots;
  baseOf(checkout: Checkout): Promise<Base>;
  /** The worktrees to follow, each with the base that it is expected to have. */
  worktrees(): Map<string, string | undefined>;
  /** An agent is at work there, and its turn's end will bring a look. */
  isBusy(root: string): boolean;
  /** Some window or phone shows a session, so that a stale figure could be seen. */
  hasViewer(): boolean;
  /** Is awaited for each worktree that a look has found anew. */
  onRead(root: string, standing: Standing): Promise<void>;
}

type BranchesIn = (checkout: Checkout) => Promise<string[]>;

function isSameWork(a: Work, b: Work): boolean {
  return a.commit === b.commit && a.tree === b.tree && a.name === b.name;
}

function basesOf({ footing: { base, upstream } }: Standing): string[] {
  return [base.name, base.gone ?? [], upstream?.name ?? []].flat();
}

function branchesFor(standing: Standing, lines: string[]): string {
  const endings = [standing.work.name, ...basesOf(standing)].map((name) => `/${name} `);
  return lines.filter((line) => line.endsWith('*') || endings.some((ending) => line.includes(ending))).join();
}

/** Keeps track of how each worktree's work stands to its base and to the others. One at rest costs nothing. */
export class Standings extends EventEmitter<{ change: []; unreadable: [root: string] }> {
  clashes: Clash[] = [];
  private readonly known = new Map<string, Known>();
  private readonly problems = new Map<string, string>();
  private readonly rehearsals = new Rehearsals();
  private readonly refs = new RefWatch(() => this.lookSoon());
  /** The next look reads these, whatever their watches say. */
  private readonly named = new Set<string>();
  /** The next look also reads the checkouts that are too large to watch. */
  private readsUnwatched = false;
  private timer: NodeJS.Timeout | undefined;
  private pollTimer: NodeJS.Timeout | undefined;
  private restsUntil = 0;
  private measuring: Promise<void> | undefined;

  constructor(private readonly parts: Parts) {
    super();
  }

  of(root: string): Standing | undefined {
    return this.known.get(root)?.standing;
  }

  /** An edit there brings a look. */
  isWatching(root: string): boolean {
    const known = this.known.get(root);
    return known?.work !== undefined && known.watch.state !== 'blind';
  }

  /** Why the last look could not read it. */
  problemIn(root: string): string | undefined {
    return this.problems.get(root);
  }

  /** Reads all that may have changed. Gives why a merge could not be rehearsed, if one could not. */
  async lookAtAll(): Promise<unknown> {
    this.readsUnwatched = true;
    await this.look();
    return this.rehearsals.failure;
  }

  /** Call when a checkout or its base may have changed. It never rejects. */
  lookAt(root: string | undefined): Promise<void> {
    if (root) this.named.add(root);
    return this.look();
  }

  /** Call when what the worktrees are measured from may have changed, though no branch has moved. */
  measureAgain(): void {
    for (const known of this.known.values()) if (known.standing?.footing.ahead) known.branches = undefined;
    this.measuring = this.look();
  }

  /** Resolves once the look that `measureAgain` asked for has ended. */
  settled(): Promise<void> | undefined {
    return this.measuring;
  }

  lookSoon(): void {
    this.timer ??= setTimeout(() => void this.look(), Math.max(SETTLE_MS, this.restsUntil - performance.now())).unref();
  }

  /** Never rejects. */
  readonly look: () => Promise<void> = coalesce(async () => {
    // A watch may be about to tell of an edit that was made just before this was asked for.
    await afterPendingEvents().then(() => afterPendingEvents());
    clearTimeout(this.timer);
    this.timer = undefined;
    const began = performance.now();
    const all = await this.readAll();
    this.refs.follow(
      all.flatMap(({ work: { checkout }, footing: { base, upstream } }) =>
        [`refs/heads/${base.name}`, ...(upstream ? [`refs/remotes/${upstream.name}`] : [])].map((ref) => ({
          commonDir: checkout.commonDir,
          ref,
        })),
      ),
    );
    this.clashes = await this.rehearsals.clashesAmong(all);
    this.restsUntil = performance.now() + Math.min(LONGEST_REST_MS, (performance.now() - began) * REST_PER_LOOK);
    this.pollAfter(POLL_MS.least);
    this.emit('change');
  });

  private pollAfter(ms: number): void {
    if (this.pollTimer || ![...this.known.values()].some(({ work, watch }) => work && watch.state === 'blind')) return;
    const poll = async (): Promise<void> => {
      const began = performance.now();
      if (this.parts.hasViewer()) await this.lookAtAll();
      this.pollTimer = undefined;
      const restMs = (performance.now() - began) * REST_PER_POLL;
      this.pollAfter(Math.max(POLL_MS.least, Math.min(POLL_MS.most, restMs)));
    };
    this.pollTimer = setTimeout(() => void poll(), ms).unref();
  }

  private async readAll(): Promise<Standing[]> {
    const [worktrees, readsUnwatched] = [this.parts.worktrees(), this.readsUnwatched];
    const named = new Set(this.named);
    this.named.clear();
    this.readsUnwatched = false;
    const earlier = [...this.known.values()].flatMap(({ standing }) => (standing ? basesOf(standing) : []));
    const bases = [...earlier, ...[...worktrees.values()].filter((base) => base !== undefined)];
    const listings = new Map<string, Promise<string[]>>();
    const branchesIn: BranchesIn = (checkout) => {
      const listing = listings.get(checkout.commonDir) ?? readBranches(checkout, bases);
      listings.set(checkout.commonDir, listing);
      return listing;
    };
    for (const root of [...this.known.keys(), ...this.problems.keys()]) if (!worktrees.has(root)) this.forget(root);
    const roots = [...worktrees.keys()];
    const stale = await pLimit(CHECKOUTS_AT_ONCE).map(roots, (root) => {
      const reading = this.readFiles(root, { isNamed: named.has(root), readsUnwatched }, branchesIn);
      return reading.catch((error: unknown) => this.noteProblem(root, error));
    });
    // One by one, since a task that is found to have landed changes what the next is measured from.
    for (const [at, root] of roots.entries())
      if (stale[at]) await this.measure(root, branchesIn).catch((error: unknown) => this.noteProblem(root, error));
    return roots.flatMap((root) => this.of(root) ?? []);
  }

  /** Gives whether its standing must be measured again. */
  private async readFiles(
    root: string,
    { isNamed, readsUnwatched }: { isNamed: boolean; readsUnwatched: boolean },
    branchesIn: BranchesIn,
  ): Promise<boolean> {
    const { snapshots, isBusy } = this.parts;
    const before = this.known.get(root);
    const { standing: earlier, branches } = before ?? {};
    const hasMoved = Boolean(earlier && branches !== branchesFor(earlier, await branchesIn(earlier.work.checkout)));
    const isInForce = !isNamed && before?.edition === (before?.work?.checkout.store.edition ?? before?.edition);
    const watch = isInForce ? before?.watch.state : 'changed';
    if (watch === 'unchanged' || (watch === 'blind' && !readsUnwatched && !hasMoved)) return hasMoved;
    before?.watch.stop();
    const found = await readWork(snapshots, root, () => isBusy(root) || this.lookSoon());
    const { work } = found;
    const isAsBefore = watch === 'blind' && !hasMoved && work && earlier && isSameWork(work, earlier.work);
    // Until the new one is there, the last standing goes on being shown.
    const standing = isAsBefore ? Object.assign(earlier, { work }) : work && earlier;
    this.known.set(root, { ...found, standing, branches: before?.branches });
    if (!work) this.problems.delete(root);
    return !isAsBefore;
  }

  private async measure(root: string, branchesIn: BranchesIn): Promise<void> {
    const known = this.known.get(root);
    if (!known?.work) return;
    const { work } = known;
    const lines = await branchesIn(work.checkout);
    known.standing = { work, footing: await footingOf(work, await this.parts.baseOf(work.checkout)) };
    known.branches = branchesFor(known.standing, lines);
    await this.parts.onRead(root, known.standing);
    this.problems.delete(root);
  }

  private noteProblem(root: string, error: unknown): void {
    this.forget(root);
    this.problems.set(root, messageOf(error));
    this.emit('unreadable', root);
  }

  private forget(root: string): void {
    this.known.get(root)?.watch.stop();
    this.known.delete(root);
    this.problems.delete(root);
  }
}
