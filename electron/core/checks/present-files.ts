import { EventEmitter } from 'node:events';
import { ChangeWatch } from '../../git/change-watch';
import type { Checkout } from '../../git/checkout';
import type { Snapshots } from '../../git/snapshots';
import type { Standings } from '../tasks/standings';

const SETTLE_MS = 500;
/** Looks that nobody has asked for take about a tenth of the time. */
const REST_PER_LOOK = 9;
/** A look can be slow only because the machine is busy, and "passed" must not stand for long after an edit. */
const LONGEST_REST_MS = 5000;
/** For a checkout that has too many folders to watch. */
const BLIND_LOOK_MS = 30_000;

interface Parts {
  snapshots: Snapshots;
  standings: Standings;
  /** The checkouts that have a result on show. */
  roots(): string[];
  /** Whether it is worth a watch. */
  hasFreshResult(root: string): boolean;
}

interface Watching {
  watch?: ChangeWatch;
  timer?: NodeJS.Timeout;
}

/** Knows which files each checked checkout has now. `Standings` tells of the worktrees, and the others are watched here. */
export class PresentFiles extends EventEmitter<{ change: [] }> {
  private readonly trees = new Map<string, { tree: string; readAt: number }>();
  private readonly watching = new Map<string, Watching>();

  constructor(private readonly parts: Parts) {
    super();
    parts.standings.on('change', () => {
      for (const root of parts.roots()) {
        const work = parts.standings.of(root)?.work;
        if (work) this.note(root, work.tree, work.readAt);
      }
    });
  }

  /** Undefined until it has been read. */
  treeAt(root: string): string | undefined {
    return this.trees.get(root)?.tree;
  }

  async read(checkout: Checkout): Promise<string> {
    const readAt = performance.now();
    const { tree } = await this.parts.snapshots.take(checkout);
    this.note(checkout.root, tree, readAt);
    return tree;
  }

  /** Reads a checkout, and goes on doing so after each change, until its result is stale. It never rejects. */
  async follow(root: string): Promise<void> {
    const { snapshots, standings, roots, hasFreshResult } = this.parts;
    this.unfollow(root);
    if (!roots().includes(root)) return;
    const [own, began]: [Watching, number] = [{}, performance.now()];
    let restMs = SETTLE_MS;
    const lookAfter = (ms: number): void => {
      if (this.watching.get(root) === own) own.timer ??= setTimeout(() => void this.follow(root), ms).unref();
    };
    this.watching.set(root, own);
    try {
      const checkout = await snapshots.open(root);
      if (!standings.isWatching(root)) own.watch = await ChangeWatch.start(checkout, () => lookAfter(restMs));
      await this.read(checkout);
    } catch {
      // Its row, or Changes, says why it cannot be read.
      if (this.trees.delete(root)) this.emit('change');
    }
    restMs = Math.max(SETTLE_MS, Math.min(LONGEST_REST_MS, (performance.now() - began) * REST_PER_LOOK));
    if (this.watching.get(root) !== own || !hasFreshResult(root)) own.watch?.stop();
    else if (own.watch?.state === 'blind') lookAfter(BLIND_LOOK_MS);
  }

  private unfollow(root: string): void {
    const { watch, timer } = this.watching.get(root) ?? {};
    watch?.stop();
    clearTimeout(timer);
    this.watching.delete(root);
  }

  /** A look that began earlier may end later. */
  private note(root: string, tree: string, readAt: number): void {
    const known = this.trees.get(root);
    if (known && known.readAt >= readAt) return;
    this.trees.set(root, { tree, readAt });
    if (known?.tree !== tree) this.emit('change');
  }
}
