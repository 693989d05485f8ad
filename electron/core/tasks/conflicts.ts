import { EventEmitter } from 'node:events';
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Conflict, TabConflict } from '@shared/task';
import type { Base } from '../../git/base';
import { branchOf, type Checkout, commitsNamed, headsOf, isLinked } from '../../git/checkout';
import { asCommit, rehearse } from '../../git/merges';
import type { Snapshots } from '../../git/snapshots';
import { coalesce } from '../../system/scheduling';
import type { Session } from '../sessions/session';
import { checkoutRootOf } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';

/** A worktree's work as it stands, committed or not. */
interface Work {
  session: Session;
  checkout: Checkout;
  name: string;
  commit: string;
  base: Base;
}

interface Clash {
  works: Work[];
  files: string[];
}

/** Rehearses each task's merge with its base and with the repository's other tasks. */
export class Conflicts extends EventEmitter<{ change: [] }> {
  private clashes: Clash[] = [];
  private failure: unknown;

  constructor(
    private readonly sessions: Sessions,
    private readonly snapshots: Snapshots,
    private readonly baseOf: (session: Session, checkout: Checkout) => Promise<Base>,
  ) {
    super();
    sessions.on('removed', () => this.clashes.length > 0 && void this.look());
  }

  of({ record }: Session): TabConflict[] {
    const root = this.clashes.length > 0 && checkoutRootOf(record);
    return this.clashes.flatMap(({ works, files }) => {
      const [own, other] = works[0]?.checkout.root === root ? works : works.toReversed();
      return own && own.checkout.root === root ? { other: other?.name ?? own.base.name, files } : [];
    });
  }

  async list(): Promise<Conflict[]> {
    await this.look();
    if (this.failure) throw this.failure;
    return this.clashes.map(({ works, files }) => ({ sessions: works.map(({ session }) => session.id), files }));
  }

  /** It never rejects. */
  readonly look: () => Promise<void> = coalesce(async () => {
    const works: Work[] = [];
    // One whose folder has gone, or that has no commit, has nothing to merge.
    for (const [root, session] of this.candidates()) works.push(...(await this.workIn(root, session).catch(() => [])));
    const clashes: Clash[] = [];
    try {
      for (const [at, work] of works.entries()) clashes.push(...(await clashesOf(work, works.slice(at + 1))));
      this.failure = undefined;
    } catch (error) {
      this.failure = error;
    }
    this.clashes = clashes.filter(({ files }) => files.length > 0);
    this.emit('change');
  });

  /** One session for each worktree, an agent's if there is one. */
  private candidates(): Map<string, Session> {
    const found = new Map<string, Session>();
    for (const session of this.sessions.all) {
      const root = checkoutRootOf(session.record);
      const mayBeWorktree = root && statSync(join(root, '.git'), { throwIfNoEntry: false })?.isFile();
      if (
        mayBeWorktree &&
        (!found.has(root) || (session.agent.hasConversations && !found.get(root)?.agent.hasConversations))
      )
        found.set(root, session);
    }
    return found;
  }

  private async workIn(root: string, session: Session): Promise<Work[]> {
    const checkout = await this.snapshots.open(root);
    if (!isLinked(checkout)) return [];
    const [{ tree }, heads, branch, base] = await Promise.all([
      this.snapshots.take(checkout),
      headsOf(checkout),
      branchOf(checkout),
      this.baseOf(session, checkout),
    ]);
    const commit = heads.length > 0 && (await asCommit(checkout, tree, heads));
    return commit ? [{ session, checkout, name: branch ?? basename(root), commit, base }] : [];
  }
}

async function clashesOf(work: Work, others: Work[]): Promise<Clash[]> {
  const { checkout, commit, base } = work;
  const [tip] = base.isOwn ? [] : await commitsNamed(checkout, [base.name]);
  const clashes = tip ? [{ works: [work], files: (await rehearse(checkout, tip, commit)).conflicts }] : [];
  for (const other of others.filter((each) => each.checkout.commonDir === checkout.commonDir))
    clashes.push({ works: [work, other], files: (await rehearse(checkout, commit, other.commit)).conflicts });
  return clashes;
}
