import type { Agent } from '../agent';
import { watchTerminal } from '../command/command';

/** Antigravity has no known way to report its conversation, so it is followed like any other command. */
export const antigravity: Agent = {
  id: 'antigravity',
  name: 'Antigravity',
  program: { command: 'agy', reportsVersion: true },
  hasConversations: false,
  asksBeforeRestart: true,
  launch: async ({ args }) => ({ command: 'agy', args }),
  watch: watchTerminal,
  headless: async (context) => new (await import('./headless')).AntigravityRun(context),
};
