import { EventEmitter } from 'node:events';
import { noticeText } from '@shared/answering';
import type { Hold } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import type { Answer, ConversationRef, PageRef } from '@shared/page';
import { isLive } from '@shared/session';
import type { Receipt } from '../../exchange/requests';
import { logError } from '../../system/files/log';
import { machineTime, TaskQueue } from '../../system/scheduling';
import { type ConversationPages, MovedError, type NewAnswer } from '../pages/conversation-pages';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import { typeForUser } from '../sessions/typing';

/** How long a waiting call has to take an answer before the notice goes anyway: the call may have been killed. */
const WAITER_GRACE_MS = 2000;
/** How late an agent may be in reporting that a turn has begun. */
const REPORT_LAG_MS = 2000;
/** The waits before each further try at a notice that could not be queued. */
const RETRIES_MS = [5000, 15_000, 60_000];
/** Any program in a session can say that it waits, and must not fill the session's record. */
const WAITS_KEPT = 50;

function isBetweenTurns({ canQueueNotice, state }: Session): boolean {
  return canQueueNotice && (state === 'idle' || state === 'error');
}

/** What we know of the way to one session's agent. */
interface Line {
  queue: TaskQueue;
  idleAt?: number;
  isIdle?: boolean;
  /** Why the last notice could not be queued. */
  failure?: string;
  retry?: NodeJS.Timeout;
  retries: number;
}

/** Takes answers from Saved through Queued to Delivered. It never types. */
export class Delivery extends EventEmitter<{ change: []; answered: [ConversationRef, Answer] }> {
  private readonly lines = new WeakMap<Session, Line>();
  /** Answers that a waiting call is expected to take. */
  private readonly inGrace = new Set<string>();
  /**
   * For each answer, when its agent had last been idle. A command that has waited since before then was left running
   * by an earlier turn. Nobody reads its output, so its receipt must not count.
   */
  private readonly abandonedBefore = new Map<string, number>();

  constructor(
    private readonly sessions: Pick<Sessions, 'showing'>,
    private readonly store: PageStore,
  ) {
    super();
  }

  /** Resolves once the answer is on disk. Telling the agent comes after that. */
  toPage(page: PageRef, answer: NewAnswer): Promise<Answer> {
    return this.store.at(page, (pages, name) => this.storeOnce(pages, name, answer));
  }

  /** As `toPage`, for an answer that is to no page. `name` says what it is to. */
  async toSession(session: Session, name: string, answer: NewAnswer & { title: string }): Promise<Answer> {
    try {
      // The session may have gone on to another conversation since the first try with this key.
      const conversations = await Promise.all(session.conversations.map((each) => this.store.open(each)));
      const holder = conversations.find(({ answers }) => answers.withKey(answer.key));
      return await this.storeOnce(holder ?? (await this.store.open(session.conversation)), name, answer);
    } catch (error) {
      if (error instanceof MovedError) return this.toSession(session, name, answer);
      throw error;
    }
  }

  async noteReceipt(pages: ConversationPages, { answers, waitingSince: began }: Receipt): Promise<void> {
    for (const mark of answers.flatMap((id) => pages.answers.get(id) ?? [])) {
      if (began !== null && began < (this.abandonedBefore.get(mark.id) ?? began)) continue;
      await pages.answers.markDelivered(mark);
      this.abandonedBefore.delete(mark.id);
    }
  }

  /** Puts the notice in the session's own input box, for an agent that cannot be told. The user presses Enter. */
  async pasteNotice(session: Session, page: PageRef): Promise<void> {
    const number = await this.store.at(page, async (pages, name) => pages.records.all.get(name)?.number);
    await typeForUser(session, {
      text: session.agent.isShell ? 'webpane answers' : noticeText(number),
      pressEnter: false,
    });
  }

  noteWaiting(session: Session, waitId: string, isWaiting: boolean): void {
    const others = session.record.waits?.filter((id) => id !== waitId) ?? [];
    session.note({ waits: isWaiting ? [...others, waitId].slice(-WAITS_KEPT) : others });
    this.emit('change');
  }

  isWaiting(session: Session): boolean {
    return Boolean(session.record.waits?.length) && isLive(session.state) && !isBetweenTurns(session);
  }

  /** Call at once when the state changes or a turn ends: the next turn may begin before `notify` is reached. */
  noteProgress(session: Session): void {
    const line = this.lineTo(session);
    // The agent was idle until just now, even if a turn passed meanwhile that was too short to be reported.
    if (line.isIdle) line.idleAt = Math.max(line.idleAt ?? 0, machineTime() - REPORT_LAG_MS);
    line.isIdle = isBetweenTurns(session);
    if (line.isIdle) line.idleAt = machineTime();
    // A call that was killed never says that it has stopped waiting.
    if (session.record.waits?.length && (line.isIdle || !isLive(session.state))) session.note({ waits: undefined });
  }

  /** Queues a notice for each answer of the session's conversation that still needs one. */
  notify(session: Session): void {
    const line = this.lineTo(session);
    line.queue.run(() => this.queueNotices(session, line)).catch(logError);
  }

  /** Why the answers in one of a tab's conversations are not moving, if they aren't. */
  holdOf(tab: Session, conversation: ConversationRef): Hold | undefined {
    const undelivered = this.store.ifOpen(conversation)?.answers.undelivered ?? [];
    if (undelivered.every(({ id }) => this.inGrace.has(id))) return undefined;
    const session = this.sessions.showing(conversation) ?? tab;
    const { name } = session.agent;
    if (session.conversation.id !== conversation.id)
      return { reason: `${name} is on another conversation now.`, remedy: 'resume' };
    if (!isLive(session.state)) return { reason: `${name} is not running.`, remedy: 'resume' };
    if (session.unreachable) return { reason: session.unreachable };
    if (session.state === 'starting') return { reason: `${name} is starting.` };
    if (session.state === 'needs-you' && !session.observation.asks?.[0]?.isAfterTurn)
      return { reason: `It follows once you have replied to ${name}.` };
    if (!session.canQueueNotice) {
      return { reason: 'Nothing here is waiting for it. "webpane answers" fetches it.', remedy: 'paste' };
    }
    const reason = session.observation.noticeHeld ?? this.lineTo(session).failure;
    return reason ? { reason, remedy: 'paste' } : undefined;
  }

  private async storeOnce(pages: ConversationPages, name: string, given: NewAnswer): Promise<Answer> {
    const { conversation, answers, files } = pages;
    const before = this.sessions.showing(conversation);
    const idleAt = before && (isBetweenTurns(before) ? machineTime() : this.lineTo(before).idleAt);
    const answer = await pages.answer(name, given);
    if (!answer) {
      const [earlier] = await files.readAnswers([answers.withKey(given.key)?.id ?? '']);
      if (!earlier) throw new Error('This answer was taken before, and its file cannot be read now.');
      return earlier;
    }
    if (idleAt !== undefined) this.abandonedBefore.set(answer.id, idleAt);
    this.emit('answered', conversation, answer);
    const session = this.sessions.showing(conversation);
    if (session && !answers.get(answer.id)?.isDelivered) this.announce(session, answer.id);
    return answer;
  }

  private announce(session: Session, answerId: string): void {
    if (this.isWaiting(session)) {
      this.inGrace.add(answerId);
      setTimeout(() => {
        this.inGrace.delete(answerId);
        this.notify(session);
        this.emit('change');
      }, WAITER_GRACE_MS);
    }
    session.announceAnswer();
    this.notify(session);
  }

  private lineTo(session: Session): Line {
    const line = this.lines.get(session) ?? { queue: new TaskQueue(), retries: 0 };
    this.lines.set(session, line);
    return line;
  }

  private async queueNotices(session: Session, line: Line): Promise<void> {
    const pages = await this.store.open(session.conversation);
    if (!session.canQueueNotice || session.state === 'starting' || session.conversation.id !== pages.conversation.id)
      return;
    const { noticeQueue } = session;
    const due = pages.answers.undelivered.filter(
      ({ id, queuedFor }) => queuedFor !== noticeQueue && !this.inGrace.has(id),
    );
    const latest = due.at(-1);
    if (!latest) return;
    clearTimeout(line.retry);
    try {
      // One notice will do: get_answers returns them all.
      await session.queueNotice(noticeText(pages.records.all.get(latest.page)?.number));
      line.failure = undefined;
      line.retries = 0;
      await Promise.all(due.map((mark) => pages.answers.markQueued(mark, noticeQueue)));
    } catch (error) {
      line.failure = messageOf(error);
      this.retryLater(session, line);
    }
    this.emit('change');
  }

  private retryLater(session: Session, line: Line): void {
    const waitMs = RETRIES_MS[line.retries];
    if (waitMs === undefined) return;
    line.retry = setTimeout(() => {
      line.retries++;
      this.notify(session);
    }, waitMs);
  }
}
