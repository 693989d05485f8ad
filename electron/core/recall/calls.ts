import { historyQuestions } from '@shared/contract';
import { Deletion, ExportFormat } from '@shared/history';
import { ConversationRef } from '@shared/page';
import { SessionSummary } from '@shared/session';
import { z } from 'zod';

const Tabs = z.array(SessionSummary.pick({ id: true, agent: true, conversationId: true }));

/** What main may ask of the history process: the window's questions, and what main puts together for it. */
export const historyCalls = {
  ...historyQuestions,
  export: {
    input: z.object({ conversation: ConversationRef, path: z.string(), format: ExportFormat }),
    output: z.void(),
  },
  delete: { input: z.object({ conversation: ConversationRef }), output: Deletion },
  restore: { input: z.object({ path: z.string() }), output: ConversationRef },
  /** Main keeps this current, so that a tab opened in the middle of a deletion still stops it. */
  setTabs: { input: Tabs, output: z.void() },
};
