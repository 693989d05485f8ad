import type { Agent } from '../agent';
import { presetAgent } from '../custom/custom-agent';
import { ANTIGRAVITY } from '../custom/presets';

/** Antigravity has no known way to report its conversation, so in a tab it is followed through its terminal. */
export const antigravity: Agent = {
  ...presetAgent(ANTIGRAVITY),
  headless: async (context) => new (await import('./headless')).AntigravityRun(context),
};
