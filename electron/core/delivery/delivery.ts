import { EventEmitter } from 'node:events';
import type { Hold } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import type { Answer, AnswerContent, ConversationRef, PageRef } from '@shared/page';
import { isLive } from '@shared/session';
import { logError } from '../../system/files/log';
import { TaskQueue } from '../../system/scheduling';
import type { ConversationPages } from '../pages/conversation-pages';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';

/** How long a waiting call has to take an answer before the notice goes anyway: the call may have been killed. */
const WAITER_GRACE_MS = 2000;
/** How late an agent may be in reporting that a turn has begun. */
const REPORT_LAG_MS = 2000;
/** The waits before each further try at a notice that could not be queued. */
const RETRIES_MS = [5000, 15_000, 60_000];

/** Fixed text: it holds nothing that a page or an agent wrote. */
export function noticeText(pageNumber: number): string {
  return `The user answered page ${pageNumber} in the Recto pane. Read the answer with get_answers, or run: webpane answers`;
}

function isBetweenTurns({ canQueueNotice, state }: Session): boolean {
  return canQueueNotice && (state === 'idle' || state === 'error');
}

interface Line {
  queue: TaskQueue;
  waits: Set<string>;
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
  /** For each answer, when its agent had last been idle: a command waiting since before then has been abandoned. */
  private readonly abandonedBefore = new Map<string, number>();

  constructor(
    private readonly sessions: Sessions,
    private readonly store: PageStore,
  ) {
    super();
  }

  async answer({ conversation, name }: PageRef, revision: number, content: AnswerContent): Promise<Answer> {
    const pages = await this.store.open(conversation);
    const session = this.sessions.showing(conversation);
    const isIdle = session !== undefined && isBetweenTurns(session);
    const answer = await pages.answer(name, revision, content);
    this.emit('answered', conversation, answer);
    if (!session) return answer;
    this.abandonedBefore.set(answer.id, isIdle ? Date.parse(answer.submittedAt) : (this.lineTo(session).idleAt ?? 0));
    if (this.isWaiting(session)) {
      this.inGrace.add(answer.id);
      setTimeout(() => {
        this.inGrace.delete(answer.id);
        this.notify(session);
        this.emit('change');
      }, WAITER_GRACE_MS);
    }
    session.announceAnswer();
    this.notify(session);
    return answer;
  }

  async noteReceipt(pages: ConversationPages, ids: string[], since: number): Promise<void> {
    for (const mark of ids.flatMap((id) => pages.answers.get(id) ?? [])) {
      if (since < (this.abandonedBefore.get(mark.id) ?? 0)) continue;
      this.abandonedBefore.delete(mark.id);
      await pages.answers.markDelivered(mark);
    }
  }

  noteWaiting(session: Session, waitId: string, isWaiting: boolean): void {
    const { waits } = this.lineTo(session);
    if (isWaiting) waits.add(waitId);
    else waits.delete(waitId);
    this.emit('change');
  }

  isWaiting(session: Session): boolean {
    const { waits } = this.lineTo(session);
    // A call that was killed never says that it has stopped waiting.
    if (!isLive(session.state)) waits.clear();
    return waits.size > 0 && !isBetweenTurns(session);
  }

  /** Call at once when the state changes or a turn ends: the next turn may begin before `notify` is reached. */
  noteProgress(session: Session): void {
    const line = this.lineTo(session);
    // It was idle until just now, even if a turn passed meanwhile that was too short to be reported.
    if (line.isIdle) line.idleAt = Math.max(line.idleAt ?? 0, Date.now() - REPORT_LAG_MS);
    line.isIdle = isBetweenTurns(session);
    if (!line.isIdle) return;
    line.idleAt = Date.now();
    line.waits.clear();
  }

  /** Queues a notice for each answer of the session's conversation that still needs one. */
  notify(session: Session): void {
    const line = this.lineTo(session);
    line.queue.run(() => this.queueNotices(session, line)).catch(logError);
  }

  /** Why the answers in one of a tab's folders are not moving, if they aren't. */
  holdOf(tab: Session, conversation: ConversationRef): Hold | undefined {
    const undelivered = this.store.ifOpen(conversation)?.answers.undelivered ?? [];
    if (undelivered.every(({ id }) => this.inGrace.has(id))) return undefined;
    const session = this.sessions.showing(conversation) ?? tab;
    const { name } = session.agent;
    if (session.folder.id !== conversation.id)
      return { reason: `${name} is on another conversation now.`, remedy: 'resume' };
    if (!isLive(session.state)) return { reason: `${name} is not running.`, remedy: 'resume' };
    if (session.state === 'starting') return { reason: `${name} is starting.` };
    if (session.state === 'needs-you')
      return { reason: `It follows once you have replied to ${name} in the terminal.` };
    if (!session.canQueueNotice) {
      return { reason: 'Nothing here is waiting for it. "webpane answers" fetches it.', remedy: 'paste' };
    }
    const reason = session.observation.noticeHeld ?? this.lineTo(session).failure;
    return reason ? { reason, remedy: 'paste' } : undefined;
  }

  private lineTo(session: Session): Line {
    const line = this.lines.get(session) ?? { queue: new TaskQueue(), waits: new Set<string>(), retries: 0 };
    this.lines.set(session, line);
    return line;
  }

  private async queueNotices(session: Session, line: Line): Promise<void> {
    const pages = await this.store.open(session.folder);
    if (!session.canQueueNotice || session.state === 'starting' || session.folder.id !== pages.folder.conversation.id)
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
      await session.queueNotice(noticeText(pages.records.get(latest.page)?.number ?? 0));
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
