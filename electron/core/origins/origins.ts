import type { LineInFolder, Origin, RecordedTurn } from '@shared/origin';
import type { ConversationRef } from '@shared/page';
import type { TimelineTurn } from '@shared/timeline';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';
import { TaskQueue } from '../../system/scheduling';
import type { Turn } from '../checkouts/checkout-state';
import type { Checkouts } from '../checkouts/checkouts';
import type { Turns } from '../review/turns';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { TaskRecord, TaskRecords } from '../tasks/task-records';
import type { Timelines } from '../timeline/timelines';
import type { CommitWriter, EndedTurn } from './calls';
import { LedgerThread } from './ledger-thread';

/** Recto may see a turn begin this long after the agent has written all of it in its transcript. */
const REPORT_LAG_MS = 3000;

interface Parts {
  home: Home;
  sessions: Sessions;
  checkouts: Checkouts;
  records: TaskRecords;
  review: { turns: Turns };
  timelines: Pick<Timelines, 'turnAt' | 'countTurns'>;
  loginEnvironment(): Promise<Environment>;
}

/** Records which lines each turn wrote, and says which turn wrote a line or a commit. */
export class Origins {
  private readonly ledger: LedgerThread;
  /** Turns are recorded in order, and a question waits for those that have ended. */
  private readonly writes = new TaskQueue();
  /** Prompts are noted in order too, so that none is put back after its conversation's deletion. */
  private readonly prompts = new TaskQueue();
  private readonly landedCommits = new Set<string | undefined>();

  constructor(private readonly parts: Parts) {
    const { home, loginEnvironment, review, records } = parts;
    this.ledger = new LedgerThread(home, loginEnvironment);
    review.turns.on('ended', (session, turn) => this.record(session, turn));
    this.newlyLanded();
    records.on('change', () => {
      for (const { top: root, startedAt: since } of this.newlyLanded())
        this.writes.run(() => this.ledger.call('markLanded', { root, since })).catch(logError);
    });
  }

  async ofLine(question: LineInFolder): Promise<Origin> {
    await this.settled();
    const origin = await this.ledger.call('explain', question);
    const { turn } = origin;
    // Its transcript may have been late, or have been restored since.
    return turn && turn.prompt === undefined
      ? { ...origin, turn: { ...turn, ...(await this.describe(turn)) } }
      : origin;
  }

  readonly writersOfCommit = async (hash: string): Promise<CommitWriter[]> => {
    await this.settled();
    return this.ledger.call('writersOfCommit', hash);
  };

  forgetPrompts(conversation: ConversationRef): Promise<void> {
    return this.prompts.run(() => this.ledger.call('forgetPrompts', conversation));
  }

  private async settled(): Promise<void> {
    await this.parts.review.turns.settled();
    await this.writes.run(async () => {});
  }

  /** An attempt that made the same change as one that landed reads as landed too, but has no commit of its own. */
  private newlyLanded(): TaskRecord[] {
    const tasks = this.parts.records.unarchived.filter(
      ({ hasLanded, ownCommit }) => hasLanded && ownCommit && !this.landedCommits.has(ownCommit),
    );
    for (const { ownCommit } of tasks) this.landedCommits.add(ownCommit);
    return tasks;
  }

  private record({ conversation, agent, record: { turnRoot: root } }: Session, turn: Turn): void {
    const { start, end, isLate, sharedWith } = turn;
    // The last snapshot of a turn that ended unseen also holds whatever the user did afterwards.
    if (!root || !start || !end || start === end || isLate) return;
    const overlaps = this.overlapsOf(root, turn);
    if (!overlaps) return;
    const startedAt = Date.parse(turn.startedAt);
    // Recto sees both ends of a turn a moment early or late, so the middle is the surest way to it in the transcript.
    const at = turn.promptAt ?? (startedAt + (turn.endedAt ?? Date.now())) / 2;
    const ended = { root, conversation, startedAt, at, start, end, overlaps, wasShared: sharedWith.length > 0 };
    this.writes
      .run(async () =>
        agent.history && (await this.spansSeveralPrompts(conversation, turn))
          ? undefined
          : this.ledger.call('record', ended),
      )
      .then((id) => (id && agent.history ? this.describe({ id, conversation, startedAt, at }) : undefined))
      .catch(logError);
  }

  /** A queued prompt runs with no rest before it. The two then have one pair of snapshots, and a line may be either's. */
  private async spansSeveralPrompts(
    conversation: ConversationRef,
    { startedAt, endedAt = Date.now() }: Turn,
  ): Promise<boolean> {
    const counting = this.parts.timelines.countTurns(conversation, Date.parse(startedAt), endedAt);
    return (await counting.catch(() => 0)) > 1;
  }

  /** Undefined if one of them has no snapshots, since any line could then be its work. */
  private overlapsOf(root: string, turn: Turn): EndedTurn['overlaps'] | undefined {
    const { checkouts, sessions } = this.parts;
    const others = (checkouts.ifOpen(root)?.state.turns ?? []).filter(
      ({ sessionId, isUnderWay, endedAt = 0 }) =>
        sessionId !== turn.sessionId && (isUnderWay ? sessions.find(sessionId) : endedAt > Date.parse(turn.startedAt)),
    );
    const overlaps = others.flatMap(({ start, end: ownEnd, isUnderWay }) => {
      const end = isUnderWay ? turn.end : ownEnd;
      return start && end ? { start, end } : [];
    });
    return overlaps.length === others.length ? overlaps : undefined;
  }

  /** Keeps a turn's number and prompt with it, since an agent removes its old transcripts. */
  private describe({
    id,
    conversation,
    startedAt,
    at,
  }: Omit<RecordedTurn, 'wasShared'>): Promise<Pick<TimelineTurn, 'at' | 'number' | 'prompt'> | undefined> {
    return this.prompts.run(async () => {
      const found = await this.parts.timelines.turnAt(conversation, at).catch(() => undefined);
      // While the transcript lacks the turn, the one before it is found.
      if (!found || found.lastAt < startedAt - REPORT_LAG_MS) return undefined;
      const facts = { at: found.at, number: found.number, prompt: found.prompt };
      await this.ledger.call('describe', { id, ...facts });
      return facts;
    });
  }
}
