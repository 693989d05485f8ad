import { EventEmitter } from 'node:events';
import { messageOf } from '@shared/errors';
import { isBusy } from '@shared/session';
import type { Turn } from '../checkouts/checkout-state';
import type { Turns } from '../review/turns';
import { isAgent } from '../sessions/lead';
import type { Sessions } from '../sessions/sessions';
import type { Repositories } from '../tasks/repositories';
import type { Agreements, Terms } from './agreements';
import type { Checking } from './checking';
import type { Results } from './results';
import type { FailureSending } from './sending';

interface Parts {
  sessions: Sessions;
  repositories: Repositories;
  turns: Pick<Turns, 'on'>;
  agreements: Agreements;
  checking: Checking;
  results: Results;
  sending: FailureSending;
  warn(message: string): void;
}

/** A workspace file's check that would have run, had the user agreed to it. */
export interface Unagreed {
  root: string;
  digest: string;
  hasChanged: boolean;
  since: string;
}

/** Runs the check when a turn has changed files, and ends it when the next turn begins. */
export class AfterTurns extends EventEmitter<{ change: [] }> {
  /** By repository. */
  readonly unagreed = new Map<string, Unagreed>();
  /** The checkouts whose failure, if one comes, is about to be sent. The inbox need not tell of it. */
  readonly sendingIn = new Set<string>();
  /** By checkout, how many turns have begun there. */
  private readonly begun = new Map<string, number>();
  private lastWarning = '';

  constructor(private readonly parts: Parts) {
    super();
    parts.turns.on('began', ({ folders: { root } }) => root && this.onBegun(root));
    parts.turns.on('ended', ({ folders: { root } }, turn) => root && void this.settle(root, turn));
  }

  /** With no `turn`, it runs a check that was cut off by Recto's own end. It never rejects. */
  async settle(root: string, turn?: Turn): Promise<void> {
    try {
      await this.check(root, turn);
    } catch (error) {
      // Such as a workspace file that cannot be read, which every turn would meet.
      const warning = `The check did not run in ${root}. ${messageOf(error)}`;
      if (warning !== this.lastWarning && (await this.isInUse(root))) this.parts.warn(warning);
      this.lastWarning = warning;
    }
  }

  private async isInUse(root: string): Promise<boolean> {
    const { repositories, agreements } = this.parts;
    return Boolean(repositories.of(await agreements.repositoryAt(root).catch(() => '')).check?.agreed.length);
  }

  private onBegun(root: string): void {
    const { results, checking } = this.parts;
    this.begun.set(root, (this.begun.get(root) ?? 0) + 1);
    void checking.stop(root);
    const checked = results.of(root);
    if (!checked?.streak) return;
    checked.streak = checked.streak.awaitsTurn ? { ...checked.streak, awaitsTurn: false } : undefined;
    void results.save();
  }

  private async check(root: string, turn: Turn | undefined): Promise<void> {
    const { agreements, checking, results, sending } = this.parts;
    const terms = await agreements.termsAt(root);
    const { check, isAgreed, when, sendsFailures } = terms;
    const hasEdited = turn !== undefined && (turn.start === undefined || turn.start !== turn.end);
    checking.noteCommand(root, check);
    if (hasEdited) this.noteUnagreed(root, terms);
    if (turn && !hasEdited) this.noteUnfixed(root, turn);
    const isDue = check && isAgreed && when === 'turn' && (hasEdited || results.of(root)?.isOwed);
    if (!isDue) return checking.files.follow(root);
    const checked = results.ensure(root);
    checked.isOwed = !checked.results.some(({ tree, digest }) => tree === turn?.end && digest === check.digest);
    void results.save();
    // The end of that turn brings another try.
    if (this.hasBusyAgent(root)) return;
    // So does the end of one that begins while the files are read, which may then be half edited.
    const begun = this.begun.get(root);
    const isOvertaken = (): boolean => this.begun.get(root) !== begun;
    const { ended } = await checking.start(root, check, { unlessKnown: true, isOvertaken });
    if (!ended && isOvertaken()) return;
    if (this.hasBusyAgent(root)) return checking.stop(root);
    checked.isOwed = ended !== undefined;
    void results.save();
    if (sendsFailures) this.sendingIn.add(root);
    try {
      const result = ended ? (await ended).result : checking.freshAt(root);
      const isToSend = result?.state === 'failed' && checking.freshAt(root) === result;
      if (isToSend && (await agreements.termsAt(root)).sendsFailures) await sending.byItself(checked, result);
    } finally {
      this.sendingIn.delete(root);
      this.emit('change');
    }
  }

  private hasBusyAgent(root: string): boolean {
    return this.parts.sessions.inCheckout(root).some((session) => isAgent(session) && isBusy(session.state));
  }

  /** The failure is the user's again once the agent has read it and changed nothing. */
  private noteUnfixed(root: string, { startedAt }: Turn): void {
    const result = this.parts.checking.freshAt(root);
    if (result?.sentAt === undefined || result.sentAt > Date.parse(startedAt)) return;
    const remark = 'The agent was sent this failure, and changed no file.';
    Object.assign(result, { sentAt: undefined, isDismissed: undefined, remark });
    this.emit('change');
    void this.parts.results.save();
  }

  private noteUnagreed(root: string, { repository, check, isAgreed, isFromFork, hasChanged }: Terms): void {
    const isDeclined = check?.digest === this.parts.repositories.of(repository).declinedCheck;
    if (!check?.writtenIn || isAgreed || isFromFork || isDeclined) return;
    if (this.unagreed.get(repository)?.digest === check.digest) return;
    this.unagreed.set(repository, { root, digest: check.digest, hasChanged, since: new Date().toISOString() });
    this.emit('change');
  }
}
