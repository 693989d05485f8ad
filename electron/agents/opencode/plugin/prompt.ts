import { setTimeout as delay } from 'node:timers/promises';
import type { PluginApi } from './api';

const LOOK_MS = 20;
const ATTACH_MS = 10_000;

/** The input box attaches an image whose path is pasted into it, and shows a chip once it has read the file. */
export async function attachImage({ renderer }: PluginApi, path: string): Promise<void> {
  const before = renderer.currentFocusedEditor?.plainText;
  renderer.keyInput.processPaste(Buffer.from(path));
  for (let waited = 0; waited < ATTACH_MS && renderer.currentFocusedEditor?.plainText === before; waited += LOOK_MS)
    await delay(LOOK_MS);
}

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
