import { AS_LONG_AS_IT_TAKES } from '@shared/calls';
import { coreRequests } from '@shared/contract';
import { Deletion } from '@shared/history';
import { ConversationRef } from '@shared/page';
import { SessionSummary } from '@shared/session';
import { TimelineTurn, TurnStretch } from '@shared/timeline';
import { z } from 'zod';
import { MatchedTurn, SeenTurn } from './turn-matching';

const OfConversation = z.object({ conversation: ConversationRef });
/** Each differs so from this process's own environment. A null removes a variable. */
const Variables = z.record(z.string(), z.string().nullable());
const Tabs = z.array(SessionSummary.pick({ id: true, agent: true, conversationId: true, title: true }));

/** What the core may ask of the history process: the window's questions, and what the core puts together for it. */
export const historyCalls = {
  'history.list': coreRequests['history.list'],
  'history.search': coreRequests['history.search'],
  'history.transcript': coreRequests['history.transcript'],
  'history.usage': coreRequests['history.usage'],
  'history.setArchived': coreRequests['history.setArchived'],
  'history.cancel': coreRequests['history.cancel'],
  'history.deleted': coreRequests['history.deleted'],
  'history.undelete': coreRequests['history.undelete'],
  export: { ...coreRequests['history.exportTo'], seconds: AS_LONG_AS_IT_TAKES },
  delete: { input: OfConversation, output: Deletion, seconds: AS_LONG_AS_IT_TAKES },
  restore: { ...coreRequests['history.restoreFrom'], seconds: AS_LONG_AS_IT_TAKES },
  accountWith: { input: OfConversation, output: z.string().optional() },
  carry: { input: OfConversation.extend({ from: Variables, to: Variables }), output: z.void() },
  turnAt: { input: OfConversation.extend({ at: z.number() }), output: TimelineTurn.optional() },
  countTurns: { input: OfConversation.extend({ from: z.number(), to: z.number() }), output: z.number() },
  turnsAround: { input: OfConversation.extend({ at: z.number().optional() }), output: TurnStretch },
  matchTurns: { input: OfConversation.extend({ seen: z.array(SeenTurn) }), output: z.array(MatchedTurn.nullable()) },
  commandOutput: { input: OfConversation.extend({ outputKey: z.string() }), output: z.string() },
  /** The core keeps this current, so that a tab opened in the middle of a deletion still stops it. */
  setTabs: { input: Tabs, output: z.void() },
};
