import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { CheckCommand, CheckView } from '@shared/check';
import { gistOf } from '../../formats/log-excerpt';
import type { Checkout } from '../../git/checkout';
import type { Snapshots } from '../../git/snapshots';
import { listChanges } from '../../git/tree-diff';
import { logError } from '../../system/files/log';
import { TaskQueue } from '../../system/scheduling';
import type { Sessions } from '../sessions/sessions';
import type { Standings } from '../tasks/standings';
import type { TaskRecords } from '../tasks/task-records';
import { PresentFiles } from './present-files';
import type { Checked, Result, Results } from './results';
import type { Outcome, Runner } from './runner';

const CHANGED_FILES_NAMED = 5;

interface Parts {
  sessions: Sessions;
  records: TaskRecords;
  snapshots: Snapshots;
  standings: Standings;
  runner: Runner;
  results: Results;
}

/** It has no `result` if it was cancelled. */
export interface Ended {
  outcome: Outcome;
  result?: Result;
}

interface UnderWay {
  view: CheckView;
  digest: string;
  stopper: AbortController;
  ended: Promise<Ended>;
}

/** Runs a checkout's check on its files as they are, and knows which result is of the files that it has now. */
export class Checking extends EventEmitter<{ change: [] }> {
  readonly files: PresentFiles;
  /** By checkout, the digest of its command when that was last read. */
  private readonly digests = new Map<string, string | undefined>();
  private readonly underWay = new Map<string, UnderWay>();
  private readonly starts = new Map<string, TaskQueue>();

  constructor(private readonly parts: Parts) {
    super();
    this.files = new PresentFiles({
      ...parts,
      roots: () => this.shown.map(({ root }) => root),
      hasFreshResult: (root) => this.freshAt(root) !== undefined,
    }).on('change', () => this.emit('change'));
  }

  /** Those of open tasks, and of the other checkouts that have a session. */
  get shown(): Checked[] {
    const { results, sessions } = this.parts;
    return results.all.filter(({ root, taskId }) => taskId || sessions.inCheckout(root).length > 0);
  }

  get busyRoots(): string[] {
    return [...this.underWay.keys()];
  }

  /** Until the files have been read after a start, a failure is taken to stand and a pass is not. */
  freshAt(root: string): Result | undefined {
    const { results = [] } = this.parts.results.of(root) ?? {};
    const tree = this.files.treeAt(root);
    const candidates = tree ? results : results.slice(-1).filter(({ state }) => state !== 'passed');
    return candidates.findLast(
      (result) =>
        result.tree === (tree ?? result.tree) &&
        !result.changedMeanwhile &&
        (!this.digests.has(root) || this.digests.get(root) === result.digest),
    );
  }

  viewOf(root: string): CheckView | undefined {
    const running = this.underWay.get(root);
    if (running) return running.view;
    const fresh = this.freshAt(root);
    const result = fresh ?? this.parts.results.of(root)?.results.at(-1);
    if (!result) return undefined;
    const { digest: _digest, gist: _gist, sends: _sends, isDismissed: _isDismissed, sentAt, ...view } = result;
    const isOfOtherCommand =
      (!fresh && !result.changedMeanwhile && result.tree === this.files.treeAt(root)) || undefined;
    return { ...view, isStale: !fresh, isOfOtherCommand, isSent: sentAt !== undefined || undefined };
  }

  noteCommand(root: string, check: CheckCommand | undefined): void {
    this.digests.set(root, check?.digest);
    this.emit('change');
  }

  /**
   * Resolves once it is queued. It joins a run that is under way on the same files, and ends one on others. With
   * `unlessKnown`, nothing runs if these files have a result. Nor does it if it `isOvertaken` once they have been read.
   */
  start(
    root: string,
    check: CheckCommand,
    { unlessKnown = false, isOvertaken = (): boolean => false } = {},
  ): Promise<{ ended?: Promise<Ended> }> {
    const queue = this.starts.get(root) ?? new TaskQueue();
    this.starts.set(root, queue);
    return queue.run(async () => {
      this.parts.runner.processes.warmUp();
      const checkout = await this.parts.snapshots.open(root);
      const tree = await this.files.read(checkout);
      this.noteCommand(root, check);
      if (isOvertaken()) return {};
      const before = this.underWay.get(root);
      const isSame = before?.view.tree === tree && before.digest === check.digest && !before.stopper.signal.aborted;
      if (isSame) return { ended: before.ended };
      await this.stop(root);
      return unlessKnown && this.freshAt(root) ? {} : { ended: this.begin(checkout, check, tree) };
    });
  }

  /** Resolves once all of its processes have ended. */
  async stop(root: string): Promise<void> {
    const running = this.underWay.get(root);
    running?.stopper.abort();
    await running?.ended;
  }

  private begin(checkout: Checkout, { command, env, folder, digest }: CheckCommand, tree: string): Promise<Ended> {
    const { runner, results } = this.parts;
    const { root } = checkout;
    const [checked, stopper] = [results.ensure(root), new AbortController()];
    const onStart = async (hasWaited: boolean): Promise<void> => {
      // The files may have been edited while it was in the queue.
      if (hasWaited) view.tree = await this.files.read(checkout);
      Object.assign(view, { state: 'running', since: new Date().toISOString() });
      this.emit('change');
    };
    const { id, outcome } = runner.run({ dir: join(root, folder), command, env, signal: stopper.signal, onStart });
    const view: CheckView = { id, state: 'queued', isStale: false, command, tree, since: new Date().toISOString() };
    const ended = outcome.then(async (known): Promise<Ended> => {
      const result = await this.resultOf(checkout, { ...view }, digest, known);
      if (result) results.add(checked, result);
      else runner.logs.remove(id).catch(logError);
      checked.isOwed &&= !result;
      this.underWay.delete(root);
      this.emit('change');
      await results.save();
      void this.files.follow(root);
      return { outcome: known, result };
    });
    this.underWay.set(root, { view, digest, stopper, ended });
    this.emit('change');
    return ended;
  }

  private async resultOf(
    checkout: Checkout,
    { id, command, tree }: CheckView,
    digest: string,
    { state, seconds, exitCode, headline, excerpt }: Outcome,
  ): Promise<Result | undefined> {
    if (state === 'cancelled') return undefined;
    const isFailure = state === 'failed' && excerpt;
    const gist = isFailure ? createHash('sha256').update(gistOf(excerpt)).digest('hex') : undefined;
    const changedMeanwhile = await this.changedSince(checkout, tree).catch(() => ['files that cannot be read']);
    const since = new Date().toISOString();
    return { id, state, command, tree, digest, since, seconds, exitCode, headline, gist, changedMeanwhile, sends: 0 };
  }

  private async changedSince(checkout: Checkout, from: string): Promise<string[] | undefined> {
    const to = await this.files.read(checkout);
    if (to === from) return undefined;
    return (await listChanges(checkout, { from, to })).slice(0, CHANGED_FILES_NAMED).map(({ path }) => path);
  }
}
