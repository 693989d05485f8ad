import { randomUUID } from 'node:crypto';
import type { ComposerDraft } from '@shared/composer';
import { messageOf } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { isBusy, isLive, type QueuedMessage, type Sending } from '@shared/session';
import { logError } from '../../system/files/log';
import { QUEUED_MESSAGE } from '../pages/conversation-files';
import { checkMessageSize } from '../sessions/message-box';
import type { Session } from '../sessions/session';
import type { Queued } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import { asPlainText, isBoxEmpty, typeForUser } from '../sessions/typing';
import type { Delivery } from './delivery';

const MAY_BE_LOST = 'The agent stopped or moved on just as this went, so it may not have arrived.';

/** Why the agent's own queue could never take this message. */
function refusalOf({ agent }: Session, text: string): string | undefined {
  if (!agent.hasConversations) return `${agent.name} does not tell Recto when a turn ends.`;
  if (/^\s*(!|\/[\w:-]+(\s|$))/.test(text))
    return 'A command runs only when it is typed, so it cannot wait in the queue.';
  if (Buffer.byteLength(text) <= LIMITS.promptBytes) return undefined;
  return `A queued message holds up to ${formatBytes(LIMITS.promptBytes)}. Attach it as a file.`;
}

/** Why a message cannot go, whether or not a turn is under way. */
function obstacleTo(session: Session, { problem, launch, conversationId, idleAfterTurn }: Queued): string | undefined {
  const { record, state, observation, unreachable, agent } = session;
  if (problem ?? unreachable) return problem ?? unreachable;
  if (!isLive(state)) return `${agent.name} is not running.`;
  if (launch !== undefined && launch !== record.launches)
    return `${agent.name} was restarted before the turn had ended.`;
  if (conversationId && conversationId !== record.conversationId)
    return 'It was written for the conversation before this one.';
  if (record.isPaused) return 'The session is paused.';
  if (state === 'error') return 'The turn failed.';
  if (observation.wasInterrupted && idleAfterTurn !== observation.turns) return 'The turn was interrupted.';
  if (state === 'needs-you' || observation.hasDialog) return `${agent.name} is waiting for you.`;
  return state === 'idle' && !session.canQueueNotice
    ? `${agent.name} takes no queued message until you have sent it one.`
    : undefined;
}

/**
 * Holds messages until a turn ends. They go one a turn through the agent's own queue, and never by its keyboard: by
 * then the user has not just sent them, and may be typing there.
 */
export class MessageQueue {
  private readonly handing = new WeakSet<Session>();

  constructor(
    private readonly sessions: Sessions,
    private readonly delivery: Pick<Delivery, 'toSession' | 'holdOf'>,
  ) {
    const follow = (session: Session): void =>
      void (session.record.queued.length > 0 && queueMicrotask(() => this.follow(session)));
    sessions.on('added', follow).on('session-change', follow);
  }

  of(session: Session): QueuedMessage[] {
    return session.record.queued.map((message) => ({
      id: message.id,
      opening: message.text.slice(0, 300),
      isHandedOver: message.handed !== undefined,
      obstacle: message.handed
        ? (this.delivery.holdOf(session, session.conversation)?.reason ?? session.observation.noticeHeld)
        : obstacleTo(session, message),
    }));
  }

  /** Resolves once it is on disk. Attachments go by their paths. */
  async add(session: Session, { text, images }: Pick<ComposerDraft, 'text' | 'images'>): Promise<void> {
    const words = [asPlainText(text).trim(), ...images.map(({ path }) => path)].filter(Boolean).join('\n');
    const refusal = words ? refusalOf(session, words) : 'There is nothing to send.';
    if (refusal) throw new Error(refusal);
    await this.keep(session, words);
  }

  /** Gives its text, which Up in the message box recalls from then on. */
  takeBack(session: Session, id: string): string {
    const message = session.record.queued.find((each) => each.id === id);
    if (!message) throw new Error('That message has gone to the agent already.');
    this.change(session, id, undefined);
    session.noteSent(message.text);
    return message.text;
  }

  /** For terminals that the user is not looking at: the message is typed only into an empty box, and is otherwise queued. */
  async sendToEach(ids: string[], text: string): Promise<Sending[]> {
    checkMessageSize(text);
    if (!text.trim()) throw new Error('There is nothing to send.');
    const refused =
      (id: string) =>
      (error: unknown): Sending => ({ id, outcome: 'refused', obstacle: messageOf(error) });
    return Promise.all([...new Set(ids)].map((id) => this.sendOrQueue(id, text).catch(refused(id))));
  }

  private async sendOrQueue(id: string, text: string): Promise<Sending> {
    const session = this.sessions.get(id);
    const { state, record } = session;
    const isFree =
      isLive(state) && !isBusy(state) && !record.isPaused && record.queued.every((each) => obstacleTo(session, each));
    let problem = refusalOf(session, text);
    if (isFree && (await isBoxEmpty(session))) {
      try {
        await typeForUser(session, { text, pressEnter: true, needsEmptyBox: true });
        session.noteSent(text);
        return { id, outcome: 'sent' };
      } catch (error) {
        problem = messageOf(error);
      }
    }
    const obstacle = obstacleTo(session, await this.keep(session, asPlainText(text), problem));
    return { id, outcome: obstacle ? 'kept' : 'queued', obstacle };
  }

  private async keep(session: Session, text: string, problem?: string): Promise<Queued> {
    const { queued, launches, conversationId } = session.record;
    if (queued.length >= LIMITS.queuedMessages)
      throw new Error(`"${session.title}" has ${LIMITS.queuedMessages} messages queued, which is the limit.`);
    const message = {
      id: randomUUID(),
      text,
      problem,
      conversationId,
      launch: isLive(session.state) ? launches : undefined,
      idleAfterTurn: session.state === 'idle' ? session.observation.turns : undefined,
    };
    session.note({ queued: [...queued, message] });
    await this.sessions.save().catch((error: unknown) => {
      this.change(session, message.id, undefined);
      throw error;
    });
    return message;
  }

  private follow(session: Session): void {
    const { record, state, observation, phase } = session;
    if (this.handing.has(session) || phase.name === 'unreachable' || state === 'starting') return;
    const out = record.queued.find(({ handed }) => handed);
    if (out?.handed) {
      const isSameQueue = out.handed.queue === session.noticeQueue && isLive(state);
      if (!isSameQueue) this.change(session, out.id, { handed: undefined, problem: MAY_BE_LOST });
      else if (isBusy(state) || (observation.turns ?? 0) > out.handed.turns) {
        this.change(session, out.id, undefined);
        session.noteSent(out.text);
      }
      return;
    }
    const next = state === 'idle' && record.queued.find((message) => !obstacleTo(session, message));
    if (next) this.handOver(session, next).catch(logError);
  }

  private async handOver(session: Session, { id, text }: Queued): Promise<void> {
    this.handing.add(session);
    try {
      this.change(session, id, { handed: { queue: session.noticeQueue, turns: session.observation.turns ?? 0 } });
      // On disk first, so that a crash cannot have it sent twice.
      await this.sessions.save();
      const content = { action: null, fields: {}, text, comments: [] };
      const answer = { key: id, sentAt: Date.now(), title: 'A message from the user', revision: 1, content };
      if (session.watcher?.disownsNotices) await this.delivery.toSession(session, QUEUED_MESSAGE, answer);
      else await session.queueNotice(text);
    } catch (error) {
      this.change(session, id, { handed: undefined, problem: messageOf(error) });
    } finally {
      this.handing.delete(session);
    }
    this.follow(session);
  }

  /** With no change, it is removed. */
  private change(session: Session, id: string, change: Partial<Queued> | undefined): void {
    session.note({
      queued: session.record.queued.flatMap((each) => (each.id !== id ? each : change ? { ...each, ...change } : [])),
    });
  }
}
