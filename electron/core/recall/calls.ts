import { AS_LONG_AS_IT_TAKES, within } from '@shared/calls';
import { coreRequests, historyQuestions } from '@shared/contract';
import { Deletion } from '@shared/history';
import { ConversationRef } from '@shared/page';
import { SessionSummary } from '@shared/session';
import { z } from 'zod';

const Tabs = z.array(SessionSummary.pick({ id: true, agent: true, conversationId: true }));

/** What the core may ask of the history process: the window's questions, and what the core puts together for it. */
export const historyCalls = {
  ...historyQuestions,
  export: within(AS_LONG_AS_IT_TAKES, coreRequests['history.exportTo']),
  delete: within(AS_LONG_AS_IT_TAKES, { input: z.object({ conversation: ConversationRef }), output: Deletion }),
  restore: within(AS_LONG_AS_IT_TAKES, coreRequests['history.restoreFrom']),
  /** The core keeps this current, so that a tab opened in the middle of a deletion still stops it. */
  setTabs: { input: Tabs, output: z.void() },
};
