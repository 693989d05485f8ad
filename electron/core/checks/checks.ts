import { EventEmitter } from 'node:events';
import { basename, join } from 'node:path';
import { type CheckOffer, type CheckReport, type CheckView, checkWords, describeChangedMeanwhile } from '@shared/check';
import { Refusal } from '@shared/errors';
import { gitRootOf } from '../../git/git-folder';
import { isInside } from '../../system/files/files';
import type { Needs } from '../../system/needs';
import type { CheckoutNeed } from '../attention/attention';
import { findFile } from '../links/file-links';
import type { ReviewParts } from '../review/review-parts';
import { type Board, titleOf } from '../tasks/board';
import { AfterTurns } from './after-turns';
import { Agreements } from './agreements';
import { Checking } from './checking';
import { Results } from './results';
import { Runner } from './runner';
import { FailureSending } from './sending';

type All = Needs<typeof Runner> &
  Needs<typeof Agreements> &
  Needs<typeof Checking> &
  Needs<typeof FailureSending> &
  Needs<typeof AfterTurns>;
type Own = 'runner' | 'results' | 'logs' | 'agreements' | 'checking' | 'sending' | 'standings' | 'turns' | 'onChange';
type Parts = Omit<All, Own> & { board: Board; review: ReviewParts };

export async function rootOf(dir: string): Promise<string> {
  const root = await gitRootOf(dir);
  if (!root)
    throw new Refusal(`${dir} is not in a git repository, and a check needs one to tell which files it ran on.`);
  return root;
}

/** Each checkout's check: how it stands, what it has for the inbox, and what can be done with it. */
export class Checks extends EventEmitter<{ change: [] }> {
  readonly agreements: Agreements;
  readonly sending: FailureSending;
  private readonly checking: Checking;
  private readonly afterTurns: AfterTurns;

  private constructor(
    private readonly parts: Parts,
    readonly runner: Runner,
    private readonly results: Results,
  ) {
    super();
    const { board, review, sessions, records } = parts;
    const onChange = (): void => void this.emit('change');
    this.agreements = new Agreements(parts).on('change', onChange);
    this.checking = new Checking({ ...parts, runner, results, standings: board.standings }).on('change', onChange);
    const { agreements, checking } = this;
    this.sending = new FailureSending({ ...parts, checking, results, logs: runner.logs, onChange });
    const joined = { ...parts, agreements, checking, results, sending: this.sending, turns: review.turns };
    this.afterTurns = new AfterTurns(joined).on('change', onChange);
    sessions.on('added', ({ folders: { root } }) => {
      // What was known of it may be from before its last session closed.
      if (root && !records.withTop(root) && sessions.inCheckout(root).length === 1) void checking.files.follow(root);
    });
    review.changes.on('moved', ({ folders: { root } }) => root && void checking.files.follow(root));
  }

  static async open(parts: Parts): Promise<Checks> {
    const runner = new Runner(parts);
    return new Checks(parts, runner, await Results.open(parts, runner.logs));
  }

  get needs(): CheckoutNeed[] {
    return [...this.checking.shown.flatMap(({ root }) => this.failureIn(root) ?? []), ...this.questions];
  }

  /** `root` is the top of a checkout. */
  of(root: string): CheckView | undefined {
    return this.checking.viewOf(root);
  }

  /** Call once the sessions are known. */
  async takeUp(): Promise<void> {
    for (const { root, isOwed, taskId } of this.checking.shown) {
      if (isOwed || !taskId) void this.afterTurns.settle(root);
      else this.checking.noteCommand(root, (await this.agreements.termsAt(root).catch(() => undefined))?.check);
    }
  }

  async offer(root: string): Promise<CheckOffer> {
    const [offer] = await Promise.all([this.agreements.offerAt(root), this.checking.files.follow(root)]);
    this.checking.noteCommand(root, offer.check);
    return offer;
  }

  async agree(root: string, shown: Parameters<Agreements['agree']>[1]): Promise<void> {
    await this.agreements.agree(root, shown);
    const repository = await this.agreements.repositoryAt(root);
    this.afterTurns.unagreed.delete(repository);
    for (const each of await this.rootsIn(repository))
      this.checking.noteCommand(each, (await this.agreements.termsAt(each)).check);
    this.emit('change');
  }

  async withdraw(root: string): Promise<void> {
    await this.agreements.withdraw(root);
    const roots = await this.rootsIn(await this.agreements.repositoryAt(root));
    await Promise.all(roots.map((each) => this.end(each)));
    for (const each of roots) this.results.forget(each);
    this.emit('change');
    await this.results.save();
  }

  async start(root: string): Promise<void> {
    await this.checking.start(root, await this.agreements.agreedAt(root));
  }

  async stop(root: string, checkId: string): Promise<void> {
    if (this.of(root)?.id === checkId) await this.end(root);
  }

  /** Ends a checkout's check for good, as before its folder is removed. */
  async end(root: string): Promise<void> {
    const checked = this.results.of(root);
    if (checked) checked.isOwed = false;
    await this.checking.stop(root);
  }

  /** For a command, which waits for the result but not for the user's word. */
  async run(root: string): Promise<CheckReport> {
    const check = await this.agreements.agreedAt(root, { dir: root, isTogether: false });
    const { outcome, result } = (await (await this.checking.start(root, check)).ended) ?? {};
    const { seconds = 0, excerpt } = outcome ?? {};
    if (!outcome || !result) return { state: 'cancelled', seconds, log: '' };
    const { id, changedMeanwhile, headline } = result;
    return {
      state: changedMeanwhile ? 'stale' : outcome.state,
      seconds,
      log: excerpt?.text ?? '',
      logPath: excerpt && this.runner.logs.pathOf(id),
      headline: changedMeanwhile ? describeChangedMeanwhile(changedMeanwhile) : headline,
    };
  }

  async findFiles(root: string, paths: string[]): Promise<(string | null)[]> {
    const { check } = await this.agreements.termsAt(root);
    const folders = [join(root, check?.folder ?? ''), root];
    const found = await Promise.all(paths.map((path) => findFile(path, folders, root)));
    return found.map((file) => (file && isInside(root, file) ? file : null));
  }

  private async rootsIn(repository: string): Promise<string[]> {
    const roots = [...new Set([...this.checking.shown.map(({ root }) => root), ...this.checking.busyRoots])];
    const owners = await Promise.all(roots.map((root) => this.agreements.repositoryAt(root).catch(() => undefined)));
    return roots.filter((_, at) => owners[at] === repository);
  }

  private titleAt(root: string): string {
    const task = this.parts.records.withTop(root);
    return task ? titleOf(task) : basename(root);
  }

  private failureIn(root: string): CheckoutNeed | undefined {
    const [result, view] = [this.checking.freshAt(root), this.of(root)];
    if (!result || view?.id !== result.id || result.state === 'passed') return undefined;
    if (result.isDismissed || view.isSent || this.afterTurns.sendingIn.has(root)) return undefined;
    return {
      key: `check ${result.id} ${result.sends}`,
      kind: 'check',
      checkout: root,
      title: this.titleAt(root),
      text: [checkWords(view), result.remark ?? result.headline].filter(Boolean).join(': '),
      since: result.since,
      dismiss: () => {
        result.isDismissed = true;
        this.emit('change');
        return this.results.save();
      },
    };
  }

  private get questions(): CheckoutNeed[] {
    const { sessions, records, repositories } = this.parts;
    return [...this.afterTurns.unagreed]
      .filter(([, { root }]) => records.withTop(root) ?? sessions.inCheckout(root).length > 0)
      .map(([repository, { root, digest, hasChanged, since }]) => ({
        key: `check-command ${digest} ${since}`,
        kind: 'check',
        checkout: root,
        title: this.titleAt(root),
        text: `The workspace file’s check ${hasChanged ? 'has changed, and ' : ''}waits for you to agree to it`,
        since,
        dismiss: () => {
          this.afterTurns.unagreed.delete(repository);
          return repositories.change(repository, { declinedCheck: digest });
        },
      }));
  }
}
