import type { PluginApi } from './api';

/**
 * A message under the agent and model of the user's last; undefined if there is none yet. Without those it would run
 * as the Build agent, which may edit, even while the user is in Plan.
 */
export function promptIn({ state }: PluginApi, sessionID: string): ((text: string) => object) | undefined {
  const last = state.session.messages(sessionID).findLast(({ role }) => role === 'user');
  if (!last?.model) return undefined;
  const { variant, ...model } = last.model;
  return (text) => ({ sessionID, agent: last.agent, model, variant, parts: [{ type: 'text', text }] });
}
