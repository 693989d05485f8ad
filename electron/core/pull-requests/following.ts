import { EventEmitter } from 'node:events';
import { messageOf } from '@shared/errors';
import type { PullRequest, PullRequestView } from '@shared/pull-request';
import type { Checkout } from '../../git/checkout';
import { commonDirOf, repositoryOf } from '../../git/git-folder';
import type { Snapshots } from '../../git/snapshots';
import type { Environment } from '../../system/processes/environment';
import type { Turns } from '../review/turns';
import type { Sessions } from '../sessions/sessions';
import type { Standings } from '../tasks/standings';
import type { TaskRecords } from '../tasks/task-records';
import { BackOff } from './back-off';
import { hasCommitsOf, isOfBranch, isOthersCommit } from './belonging';
import { type Branch, Branches, type RepositoryBranches } from './branches';
import { Forges } from './forges';
import type { Known, KnownPullRequests, News } from './known';
import { Looks } from './looks';
import { newsAfter } from './news';

interface Parts {
  sessions: Sessions;
  records: TaskRecords;
  snapshots: Snapshots;
  standings: Standings;
  turns: Pick<Turns, 'on'>;
  known: KnownPullRequests;
  environmentIn(dir: string): Promise<Environment>;
  messages: { set(topic: string, text: string | undefined): void };
}

function isPending({ state, checks, merge }: PullRequest): boolean {
  const isRunning = checks.state === 'pending' || checks.passed + checks.failed.length < checks.total;
  return state === 'open' && (isRunning || merge === 'unknown');
}

/** Keeps what is known of each checkout's pull request up to date, with the forge and with the checkout. */
export class Following extends EventEmitter<{ change: []; merged: [Known] }> {
  readonly forges: Forges;
  private readonly backOff: BackOff;
  private readonly branches: Branches;
  private readonly looks: Looks;
  /** By repository, its pushed branches as they were last read. */
  private readonly pushes = new Map<string, Set<string>>();
  /** What each `included` was last worked out from. */
  private readonly compared = new WeakMap<Known, string>();

  constructor(private readonly parts: Parts) {
    super();
    const { known, standings, turns, messages } = parts;
    this.backOff = new BackOff((repository, error, isNews) => {
      // With no open pull request there, the user may never have meant to use the forge's tool.
      const hasOpen = this.knownIn(repository).some(({ pullRequest }) => pullRequest.state === 'open');
      if (isNews && hasOpen) messages.set('forge', `Pull requests are not up to date. ${messageOf(error)}`);
      else if (this.backOff.isClear) messages.set('forge', undefined);
      this.emit('change');
    });
    this.forges = new Forges({ ...parts, backOff: this.backOff });
    this.branches = new Branches({
      ...parts,
      hasPullRequest: (root, branch) => known.of(root, branch) !== undefined,
      onRead: (repository, found) => this.onRead(repository, found),
    });
    this.looks = new Looks({
      paceOf: (repository) => this.paceOf(repository),
      waitsUntil: (repository) => this.backOff.waitsUntil(repository),
      look: (repository) => this.look(repository),
    });
    this.branches.on('change', () => void this.changed());
    standings.on('change', () => {
      this.looks.arrange();
      void this.changed();
    });
    turns.on('ended', ({ folders: { root } }) => root && void this.afterTurn(root));
  }

  knownAt(root: string): Known | undefined {
    const branch = this.branches.heldAt(root)?.name ?? this.parts.records.withTop(root)?.branch;
    return branch === undefined ? undefined : this.parts.known.of(root, branch);
  }

  viewOf(root: string): PullRequestView | undefined {
    const known = this.knownAt(root);
    if (!known) return undefined;
    const { pullRequest, lookedAt, included, sent, hasOthersCommits } = known;
    const { failed } = pullRequest.checks;
    const repository = this.parts.records.withTop(root)?.repository ?? this.branches.repositoryAt(root) ?? '';
    const trouble = this.backOff.troubleIn(repository);
    return {
      ...pullRequest,
      lookedAt,
      hasAllWork: this.hasAllWork(known),
      included: included?.commit,
      hasOthersCommits,
      areFailuresSent: (failed.length > 0 && failed.every(({ id }) => sent.includes(id))) || undefined,
      trouble: trouble === undefined ? undefined : messageOf(trouble),
      asksAgainAt: this.backOff.waitsUntil(repository) || undefined,
    };
  }

  /** Reads a checkout afresh, and gives its branch if that could have a pull request. */
  async readAt(checkout: Checkout): Promise<Branch | undefined> {
    const repository = repositoryOf(checkout);
    await this.parts.standings.lookAt(checkout.root);
    await this.branches.readAgain(repository);
    return this.branches.in(repository)?.branches.find(({ root }) => root === checkout.root);
  }

  /** At the user's click. It rejects if the forge cannot be asked. */
  async lookAt(checkout: Checkout): Promise<void> {
    await this.readAt(checkout);
    await this.looks.now(repositoryOf(checkout));
  }

  /** Takes in a pull request that has just been opened. */
  async add(checkout: Checkout, branch: string, pullRequest: PullRequest): Promise<void> {
    this.note(checkout.root, branch, pullRequest);
    await this.readAt(checkout);
    await this.changed();
  }

  /** Takes an item out of the inbox. */
  dismiss(known: Known | undefined, kind: News['kind']): Promise<void> {
    for (const news of known?.news ?? []) if (news.kind === kind) news.isDismissed = true;
    return this.changed();
  }

  /** Call after a change to what is known. */
  async changed(): Promise<void> {
    const { known } = this.parts;
    for (const each of known.roots.flatMap((root) => this.knownAt(root) ?? [])) each.hasAllWork = this.hasAllWork(each);
    this.emit('change');
    await known.save();
  }

  private hasAllWork({ root, included, hasAllWork }: Known): boolean {
    const held = this.branches.heldAt(root);
    if (!held) return hasAllWork;
    const trees = [included?.tree, this.parts.records.withTop(root)?.keptBack];
    return included?.commit === held.head && held.tree !== undefined && trees.includes(held.tree);
  }

  private knownIn(repository: string): Known[] {
    const { branches = [] } = this.branches.in(repository) ?? {};
    return branches.flatMap(({ root, name }) => this.parts.known.of(root, name) ?? []);
  }

  /** One that was merged with all of the work is over. A forge may delete a merged branch, so it need not be pushed still. */
  private askedAbout(repository: string): Branch[] {
    const { branches = [] } = this.branches.in(repository) ?? {};
    return branches.filter(({ root, name, isPushed }) => {
      const known = this.parts.known.of(root, name);
      if (known?.pullRequest.state === 'merged') return isPushed && !this.hasAllWork(known);
      return isPushed || known?.pullRequest.state === 'open';
    });
  }

  private paceOf(repository: string): { isPending: boolean; lookedAt: number } | undefined {
    if (this.askedAbout(repository).length === 0) return undefined;
    const all = this.knownIn(repository);
    return {
      isPending: all.some(({ pullRequest }) => isPending(pullRequest)),
      lookedAt: Math.max(0, ...all.map(({ lookedAt }) => Date.parse(lookedAt))),
    };
  }

  private async afterTurn(root: string): Promise<void> {
    const repository = repositoryOf({ commonDir: await commonDirOf(root) });
    await this.branches.readAgain(repository);
    if (this.askedAbout(repository).some((each) => each.root === root)) this.looks.hasten(repository, 'turn');
  }

  private async onRead(repository: string, found?: RepositoryBranches): Promise<void> {
    const before = this.pushes.get(repository);
    const pushed = found?.branches.filter(({ isPushed }) => isPushed) ?? [];
    const pushes = new Set(pushed.map(({ name, pushedCommit }) => `${name} ${pushedCommit}`));
    if (found) this.pushes.set(repository, pushes);
    await this.compare(repository);
    if (before && [...pushes].some((each) => !before.has(each))) this.looks.hasten(repository, 'push');
    else if (!before && pushes.size > 0) this.looks.hasten(repository, 'turn');
    else this.looks.arrange(repository);
  }

  /** Works out which checkouts' commits their pull requests have. */
  private async compare(repository: string): Promise<void> {
    const { checkout, branches = [] } = this.branches.in(repository) ?? {};
    for (const branch of branches) {
      const { root, name, head, pushedCommit } = branch;
      const known = this.parts.known.of(root, name);
      if (!checkout || !known) continue;
      const { commit } = known.pullRequest;
      const basis = [head, pushedCommit, commit].join();
      if (this.compared.get(known) === basis) continue;
      this.compared.set(known, basis);
      const had = known.included?.commit === head ? known.included : undefined;
      const hasThem = await hasCommitsOf(checkout, branch, commit, had !== undefined);
      const tree = hasThem && (had?.tree ?? (await checkout.look.ask(['rev-parse', `${head}^{tree}`])));
      const hasOthersCommits = await isOthersCommit(checkout, branch, commit);
      // A later comparison may have overtaken this one.
      if (this.compared.get(known) === basis)
        Object.assign(known, { included: tree ? { commit: head, tree } : undefined, hasOthersCommits });
    }
  }

  private async look(repository: string): Promise<void> {
    const [found, branches] = [this.branches.in(repository), this.askedAbout(repository)];
    if (!found || branches.length === 0) return;
    const { checkout } = found;
    const before = new Map(branches.map((each) => [each, this.parts.known.of(each.root, each.name)]));
    const told = await this.ask(checkout, branches);
    for (const [branch, pullRequest] of told) {
      const known = this.parts.known.of(branch.root, branch.name);
      // It was opened while the forge was being asked.
      if (known !== before.get(branch)) continue;
      if (
        pullRequest &&
        (pullRequest.url === known?.pullRequest.url || (await isOfBranch(checkout, branch, pullRequest)))
      )
        this.note(branch.root, branch.name, pullRequest);
      else if (known?.pullRequest.state === 'open') this.parts.known.remove(known);
    }
    await this.compare(repository);
    // A repository's own checkout has its files read only once it has a pull request.
    if (branches.some((each) => each.tree === undefined && this.parts.known.of(each.root, each.name)))
      await this.branches.readAgain(repository);
    this.backOff.noteSuccess(repository);
    await this.changed();
  }

  /** One request for them all. */
  private async ask(checkout: Checkout, branches: Branch[]): Promise<[Branch, PullRequest | undefined][]> {
    let server: string | undefined;
    try {
      const { forge, headOf } = await this.forges.siteOf(checkout, Number.POSITIVE_INFINITY);
      server = forge.project.server;
      const heads = await Promise.all(branches.map(({ target }) => headOf(checkout, target)));
      const onForge = heads.filter((head) => head !== undefined);
      const told = onForge.length > 0 ? await forge.look(onForge) : [];
      return branches.map((branch, at) => [branch, heads[at] && told[onForge.indexOf(heads[at])]]);
    } catch (error) {
      this.backOff.noteFailure(repositoryOf(checkout), server, error);
      throw error;
    }
  }

  private note(root: string, branch: string, pullRequest: PullRequest): void {
    const earlier = this.parts.known.of(root, branch);
    const known =
      earlier?.pullRequest.url === pullRequest.url ? earlier : this.parts.known.add(root, branch, pullRequest);
    const isJustMerged = pullRequest.state === 'merged' && !known.news.some(({ kind }) => kind === 'merged');
    known.news = newsAfter(known.news, known.pullRequest, pullRequest);
    known.sent = known.sent.filter((id) => pullRequest.checks.failed.some((each) => each.id === id));
    known.pullRequest = pullRequest;
    known.lookedAt = new Date(Date.now()).toISOString();
    if (isJustMerged) this.emit('merged', known);
  }
}
