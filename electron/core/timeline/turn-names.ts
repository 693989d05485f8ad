import { setTimeout as delay } from 'node:timers/promises';
import { type ConversationRef, conversationKey } from '@shared/page';
import { logError } from '../../system/files/log';
import type { Turn } from '../checkouts/checkout-state';
import type { CheckoutFiles, Checkouts } from '../checkouts/checkouts';
import type { HistoryProcess } from '../recall/history-process';
import { amendTurns, type Turns } from '../review/turns';
import type { Session } from '../sessions/session';

/** The waits before each look at a transcript, which the agent may write a little after it reports. */
const LOOKS_MS = [100, 700, 2000, 6000, 15_000];
/** A turn that is matched to a prompt this much older may only be waiting for its own to be written. */
const DOUBT = { olderByMs: 1000, forMs: 30_000 };

interface Parts {
  history: Pick<HistoryProcess, 'call'>;
  checkouts: Checkouts;
  review: { turns: Turns };
}

/** An agent may name its conversation only during its first turn, so one under way is in its session's present one. */
export function turnsIn(files: CheckoutFiles, conversation: ConversationRef, session?: Session): Turn[] {
  const isPresent = session?.conversation.id === conversation.id;
  return files.state.turns.filter((turn) =>
    turn.isUnderWay && turn.sessionId === session?.id ? isPresent : turn.conversation === conversationKey(conversation),
  );
}

/** Whether it has no prompt yet, or perhaps the one before its own, as a fork's first turn can. */
export function needsMatching({ promptAt, startedAt, endedAt = Date.now() }: Turn): boolean {
  if (promptAt === undefined) return true;
  return Date.parse(startedAt) - promptAt > DOUBT.olderByMs && Date.now() - endedAt < DOUBT.forMs;
}

/** Gives a checkout's turns their prompts and replies, from the transcript. */
export class TurnNames {
  private readonly followed = new WeakMap<Session, symbol>();

  constructor(private readonly parts: Parts) {
    const follow = (session: Session): void => void this.follow(session).catch(logError);
    parts.review.turns.on('recorded', follow).on('ended', follow);
  }

  /** Names a conversation's turns. The one numbered `afresh` is matched again, since the transcript may have grown. */
  async name(files: CheckoutFiles, conversation: ConversationRef, session?: Session, afresh?: number): Promise<void> {
    const turns = turnsIn(files, conversation, session);
    const seen = turns.map((turn) => ({
      startedAt: Date.parse(turn.startedAt),
      endedAt: turn.endedAt,
      promptAt: turn.number === afresh || needsMatching(turn) ? undefined : turn.promptAt,
      isLate: turn.isLate,
    }));
    const matched = await this.parts.history.call('matchTurns', { conversation, seen });
    const names = turns.flatMap(({ number, isUnderWay }, index): [number, Partial<Turn>][] => {
      const { promptAt, prompt, reply } = matched[index] ?? {};
      if (promptAt === undefined) return [];
      return [[number, { promptAt, prompt: prompt || undefined, ...(!isUnderWay && reply && { reply }) }]];
    });
    await amendTurns(files, new Map(names));
  }

  /** Looks until the session's last turn reads the same twice, or until that turn ends or another begins. */
  private async follow(session: Session): Promise<void> {
    const { turnRoot } = session.record;
    if (!session.agent.history || turnRoot === undefined) return;
    const own = Symbol();
    this.followed.set(session, own);
    const files = await this.parts.checkouts.open(turnRoot);
    let before: string | undefined;
    for (const ms of LOOKS_MS) {
      await delay(ms, undefined, { ref: false });
      const turn = files.state.turns.findLast(({ sessionId }) => sessionId === session.id);
      if (this.followed.get(session) !== own || !turn) return;
      const conversation = session.conversations.find((each) => turnsIn(files, each, session).includes(turn));
      if (!conversation || !session.record.hasMessages) continue;
      // The Timeline says why, if the transcript cannot be read.
      await this.name(files, conversation, session, turn.number).catch(() => {});
      const named = files.state.turns.find(({ number }) => number === turn.number);
      const words = turn.isUnderWay ? named?.prompt : named?.reply;
      if (words && words === before) return;
      before = words;
    }
  }
}
