import { type ConversationRef, conversationKey } from '@shared/page';
import type { TimelineTurn } from '@shared/timeline';
import type { Turn } from '../checkouts/checkout-state';
import type { Checkouts } from '../checkouts/checkouts';
import type { HistoryProcess } from '../recall/history-process';

interface Parts {
  history: Pick<HistoryProcess, 'call'>;
  checkouts: Checkouts;
}

/** Joins the turns in an agent's transcript to the checkout's own records of them. */
export class Timelines {
  constructor(private readonly parts: Parts) {}

  /**
   * The turn that was under way at a time, in any conversation. For a checkout's `Turn`, give its `promptAt`, which is
   * exact, or else its `startedAt`. Undefined if the transcript is gone, or begins later.
   */
  turnAt({ agent, id }: ConversationRef, at: number): Promise<TimelineTurn | undefined> {
    return this.parts.history.call('turnAt', { conversation: { agent, id }, at });
  }

  /** The checkout's record, with its snapshots, of the turn whose prompt was sent `at` that time. */
  async recordOf(root: string, conversation: ConversationRef, at: number): Promise<Turn | undefined> {
    const { turns } = (await this.parts.checkouts.open(root)).state;
    for (const turn of turns.filter((each) => each.conversation === conversationKey(conversation)))
      if ((turn.promptAt ?? (await this.turnAt(conversation, Date.parse(turn.startedAt)))?.at) === at) return turn;
    return undefined;
  }
}
