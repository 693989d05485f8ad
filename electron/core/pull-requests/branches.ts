// The branches that could have a pull request, as this machine knows them. It asks no server anything.
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { parseAddress } from '../../forge/projects';
import { ChangeWatch } from '../../git/change-watch';
import { branchOf, type Checkout, commitsNamed, headsOf } from '../../git/checkout';
import { commonDirOf, repositoryOf } from '../../git/git-folder';
import { RefWatch } from '../../git/ref-watch';
import { addressesOf, type PushTarget, pushTargetOf, trackingRefOf } from '../../git/remotes';
import type { Snapshots } from '../../git/snapshots';
import { remotesOf } from '../../git/upstream';
import { readOrEmpty } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { batch, coalesce } from '../../system/scheduling';
import { isAgent } from '../sessions/lead';
import type { Sessions } from '../sessions/sessions';
import type { Standings } from '../tasks/standings';
import type { TaskRecords } from '../tasks/task-records';

/** Git's own work comes in bursts. */
const SETTLE_MS = 1000;
const USUAL_DEFAULT_BRANCHES = ['main', 'master'];

/** What a checkout holds now. `tree` is its snapshot, which a repository's own checkout has only while it is wanted. */
export interface Held {
  name: string;
  head: string;
  tree?: string;
}

export interface Branch extends Held {
  root: string;
  target: PushTarget;
  /** The remote's branch, as of the last push or fetch. */
  pushedCommit?: string;
  isPushed: boolean;
  /** Where it left its base, if it has one. */
  fork?: string;
}

export interface RepositoryBranches {
  /** Any checkout of it. */
  checkout: Checkout;
  branches: Branch[];
}

interface Parts {
  sessions: Sessions;
  records: TaskRecords;
  snapshots: Snapshots;
  standings: Standings;
  hasPullRequest(root: string, branch: string): boolean;
  /** Is awaited for each repository that has been read anew. With no `found`, nothing in it is followed any longer. */
  onRead(repository: string, found?: RepositoryBranches): Promise<void>;
}

/** A repository's own checkout, which `Standings` does not follow. */
interface OwnCheckout extends Held {
  watch?: ChangeWatch;
}

/** Spares a repository with no remote the start of any process. */
async function mayHaveRemote(commonDir: string): Promise<boolean> {
  return /^\s*\[(remote|include)/im.test(await readOrEmpty(join(commonDir, 'config')));
}

async function hasRemoteServer(checkout: Checkout): Promise<boolean> {
  const addresses = await Promise.all(remotesOf(checkout).map((name) => addressesOf(checkout, name, 'url')));
  return addresses.flat().some(parseAddress);
}

async function isDefaultBranch({ look }: Checkout, target: PushTarget): Promise<boolean> {
  const named = await look.ask(['symbolic-ref', '--quiet', trackingRefOf({ ...target, branch: 'HEAD' })]);
  return named ? named === trackingRefOf(target) : USUAL_DEFAULT_BRANCHES.includes(target.branch);
}

/** Follows every task, and any other checkout with a session in it, in the repositories that have a remote on a server. */
export class Branches extends EventEmitter<{ change: [] }> {
  private readonly known = new Map<string, { summary: string; refs: RefWatch; found?: RepositoryBranches }>();
  private readonly own = new Map<string, OwnCheckout>();
  /** The repositories to read again even if their checkouts seem as they were. */
  private readonly stale = new Set<string>();
  private readonly readSoon = batch(() => void this.read(), SETTLE_MS);

  constructor(private readonly parts: Parts) {
    super();
    let summary = '';
    const readIfChanged = (): void => {
      const before = summary;
      summary = this.summaryOf(this.roots);
      if (summary !== before) void this.read();
    };
    parts.sessions.on('change', readIfChanged);
    parts.standings.on('change', readIfChanged);
  }

  heldAt(root: string): Held | undefined {
    return this.parts.standings.of(root)?.work ?? this.own.get(root);
  }

  in(repository: string): RepositoryBranches | undefined {
    return this.known.get(repository)?.found;
  }

  repositoryAt(root: string): string | undefined {
    return [...this.known].find(([, { found }]) => found?.branches.some((each) => each.root === root))?.[0];
  }

  /** Never rejects. */
  readAgain(repository: string): Promise<void> {
    this.stale.add(repository);
    return this.read();
  }

  private get roots(): string[] {
    const { records, sessions } = this.parts;
    const withSessions = sessions.all.flatMap(({ folders }) => folders.root ?? []);
    return [...new Set([...records.unarchived.map(({ top }) => top), ...withSessions])];
  }

  private summaryOf(roots: string[]): string {
    return roots
      .map((root) => {
        const { work, footing } = this.parts.standings.of(root) ?? {};
        return [root, work?.name, work?.head, footing?.base.name];
      })
      .join();
  }

  private readonly read = coalesce(async () => {
    const located = await Promise.all(this.roots.map(async (root) => ({ root, commonDir: await commonDirOf(root) })));
    const byRepository = Map.groupBy(located, repositoryOf);
    for (const root of this.own.keys()) if (!located.some((each) => each.root === root)) this.forgetOwn(root);
    for (const [repository, { refs }] of this.known) {
      if (byRepository.has(repository)) continue;
      refs.follow([]);
      this.known.delete(repository);
      await this.parts.onRead(repository).catch(logError);
    }
    for (const [repository, checkouts] of byRepository) {
      const roots = checkouts.map(({ root }) => root);
      const [before, summary] = [this.known.get(repository), this.summaryOf(roots)];
      if (!this.stale.delete(repository) && before?.summary === summary) continue;
      const refs = before?.refs ?? new RefWatch(() => this.readLater(repository));
      // The task's row, or Changes, says why a checkout cannot be read.
      const found = await this.readRepository(roots, checkouts[0]?.commonDir ?? '', refs).catch(() => undefined);
      this.known.set(repository, { summary, refs, found });
      await this.parts.onRead(repository, found).catch(logError);
    }
    this.emit('change');
  });

  private readLater(repository: string): void {
    this.stale.add(repository);
    this.readSoon();
  }

  private async readRepository(
    roots: string[],
    commonDir: string,
    refs: RefWatch,
  ): Promise<RepositoryBranches | undefined> {
    const { snapshots, standings, records, sessions } = this.parts;
    const ownRoot = roots.find((root) =>
      sessions.all.some(({ folders }) => folders.root === root && !folders.isLinked),
    );
    const readable = ownRoot ?? roots.find((root) => standings.of(root));
    const checkout = readable && (await mayHaveRemote(commonDir)) && (await snapshots.open(readable));
    if (!checkout || !(await hasRemoteServer(checkout))) return void refs.follow([]);
    if (ownRoot) await this.readOwn(checkout);

    const candidates: Omit<Branch, 'isPushed'>[] = [];
    for (const root of roots) {
      const [held, base] = [this.heldAt(root), standings.of(root)?.footing.base];
      const target = held && pushTargetOf(checkout, held.name);
      if (!held || !target) continue;
      if (!records.withTop(root) && (await isDefaultBranch(checkout, target))) continue;
      const { name, head, tree } = held;
      candidates.push({ root, name, head, tree, target, fork: base?.isOwn ? undefined : base?.commit });
    }
    const tracking = candidates.map(({ target }) => trackingRefOf(target));
    const ofOwn = ownRoot ? ['HEAD', `refs/heads/${this.own.get(ownRoot)?.name ?? 'HEAD'}`] : [];
    // A push in a single-branch clone, or to an address, shows only in the config.
    const watched = tracking.filter((_, at) => remotesOf(checkout).includes(candidates[at]?.target.remote ?? ''));
    refs.follow([...watched, ...ofOwn, 'config'].map((ref) => ({ commonDir, ref })));
    const pushed = candidates.length > 0 ? await commitsNamed(checkout, tracking) : [];
    const follows = ({ name, target }: Omit<Branch, 'isPushed'>): boolean =>
      checkout.settings.get(`branch.${name}.merge`) === `refs/heads/${target.branch}`;
    const branches = candidates.map((each, at) => ({
      ...each,
      pushedCommit: pushed[at],
      isPushed: pushed[at] !== undefined || follows(each),
    }));
    return { checkout, branches };
  }

  /** Its files are read only while it has a pull request, since a shell may be in any repository, however large. */
  private async readOwn(checkout: Checkout): Promise<void> {
    const { sessions, snapshots, hasPullRequest } = this.parts;
    const { root } = checkout;
    const [name, [head]] = await Promise.all([branchOf(checkout), headsOf(checkout)]);
    if (!name || !head) return this.forgetOwn(root);
    const before = this.own.get(root);
    if (before?.watch?.state === 'unchanged' && before.name === name && before.head === head) return;
    before?.watch?.stop();
    if (!hasPullRequest(root, name)) return void this.own.set(root, { name, head });
    // The end of a turn brings another reading.
    const isBusy = (): boolean =>
      sessions.inCheckout(root).some((session) => isAgent(session) && session.state === 'working');
    const watch = await ChangeWatch.start(checkout, () => isBusy() || this.readLater(repositoryOf(checkout)));
    const snapshot = await snapshots.take(checkout).catch(() => undefined);
    this.own.set(root, { name, head, tree: snapshot?.tree, watch });
  }

  private forgetOwn(root: string): void {
    this.own.get(root)?.watch?.stop();
    this.own.delete(root);
  }
}
