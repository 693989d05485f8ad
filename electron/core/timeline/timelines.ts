import { Refusal } from '@shared/errors';
import type { ConversationRef } from '@shared/page';
import { isBusy } from '@shared/session';
import type { ShownStretch, TimelineTurn, TurnStretch } from '@shared/timeline';
import type { Needs } from '../../system/needs';
import type { Turn } from '../checkouts/checkout-state';
import { amendTurns } from '../review/turns';
import type { Session } from '../sessions/session';
import { shownTurn } from './shown-turn';
import { needsMatching, TurnNames, turnsIn } from './turn-names';
import { keepTurnOutcomes } from './turn-outcomes';

type Parts = Needs<typeof TurnNames> & Parameters<typeof keepTurnOutcomes>[0];

function conversationIn({ agent, conversations }: Session, id: string): ConversationRef {
  const conversation = conversations.find((each) => each.id === id);
  if (!conversation) throw new Refusal(`This session has not been in the ${agent.name} conversation "${id}".`);
  return conversation;
}

/** Joins the turns in an agent's transcript to the checkout's own records of them. */
export class Timelines {
  private readonly names: TurnNames;

  constructor(private readonly parts: Parts) {
    this.names = new TurnNames(parts);
    keepTurnOutcomes(parts);
  }

  /**
   * The turn that was under way at a time, in any conversation. For a checkout's `Turn`, give its `promptAt`, which is
   * exact, or else its `startedAt`. Undefined if the transcript is gone, or begins later.
   */
  turnAt({ agent, id }: ConversationRef, at: number): Promise<TimelineTurn | undefined> {
    return this.parts.history.call('turnAt', { conversation: { agent, id }, at });
  }

  /** How many of the transcript's turns were at work between two times. */
  countTurns({ agent, id }: ConversationRef, from: number, to: number): Promise<number> {
    return this.parts.history.call('countTurns', { conversation: { agent, id }, from, to });
  }

  /** The checkout's record, with its snapshots, of the turn whose prompt was sent `at` that time. */
  async recordOf(root: string, { agent, id }: ConversationRef, at: number): Promise<Turn | undefined> {
    await this.parts.review.turns.settled(this.parts.sessions.inCheckout(root));
    const records = await this.recordsIn(root, { agent, id }, this.parts.sessions.showing({ agent, id }));
    return records.find(({ promptAt }) => promptAt === at);
  }

  /** The turns around a time, or else the last ones. With no `conversationId`, of the session's conversation then. */
  async read(session: Session, conversationId?: string, at?: number): Promise<ShownStretch> {
    if (!session.agent.history) throw new Refusal(`${session.agent.name} keeps no transcript that Recto can read.`);
    const [conversation, stretch] = conversationId
      ? await this.stretchAmong(conversationIn(session, conversationId), [], at)
      : await this.stretchAmong(session.conversation, session.conversations.slice(1), at);
    const { root } = session.folders;
    const records = root ? await this.recordsIn(root, conversation, session) : [];
    const known = { root, records, check: root ? this.parts.checks.of(root) : undefined };
    // Until the new prompt is in the transcript, the last turn there is one that has ended.
    const isAtWork = ({ number, at }: TimelineTurn): boolean =>
      number === stretch.count &&
      isBusy(session.state) &&
      conversation.id === session.conversation.id &&
      !records.some(({ promptAt, isUnderWay }) => promptAt === at && !isUnderWay);
    const turns = stretch.turns.map((turn) => shownTurn(turn, isAtWork(turn), known));
    return { ...stretch, conversationId: conversation.id, turns };
  }

  /** For a conversation that has been deleted. If it comes back, its turns are named again. */
  async forgetWords(conversation: ConversationRef): Promise<void> {
    const { checkouts } = this.parts;
    const unnamed = { prompt: undefined, reply: undefined, promptAt: undefined };
    for (const each of await checkouts.all()) {
      const numbers = turnsIn(each, conversation).map(({ number }) => [number, unnamed] as const);
      if (numbers.length > 0) await amendTurns(await checkouts.open(each.root), new Map(numbers));
    }
  }

  output(session: Session, conversationId: string, outputKey: string): Promise<string> {
    return this.parts.history.call('commandOutput', {
      conversation: conversationIn(session, conversationId),
      outputKey,
    });
  }

  /** Of a conversation; or, if that began after the time, of the first of the others that did not. */
  private async stretchAmong(
    conversation: ConversationRef,
    others: ConversationRef[],
    at: number | undefined,
  ): Promise<[ConversationRef, TurnStretch]> {
    const { history } = this.parts;
    const stretch = await history.call('turnsAround', { conversation, at });
    if (at !== undefined && (stretch.foundAt ?? Infinity) > at)
      for (const other of others) {
        const earlier = await history.call('turnsAround', { conversation: other, at });
        if ((earlier.foundAt ?? Infinity) <= at) return [other, earlier];
      }
    return [conversation, stretch];
  }

  /** It first names those that have no prompt yet, as after a restart. */
  private async recordsIn(root: string, conversation: ConversationRef, session?: Session): Promise<Turn[]> {
    const files = await this.parts.checkouts.open(root);
    if (turnsIn(files, conversation, session).some(needsMatching)) await this.names.name(files, conversation, session);
    return turnsIn(files, conversation, session);
  }
}
