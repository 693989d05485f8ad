import type { Observation } from '../observation';
import { typedName } from './user-text';

export const TITLE_ITEMS = ['activity', 'run-state', 'thread-id', 'thread-name'];

export interface CodexTitle {
  state?: Observation['state'];
  idPrefix?: string;
  name?: string;
}

/** Reads a title such as `⠼ Working | 01a2ab9e-f80a-7b63-8042-dcc0e... | Fix the basket`. */
export function parseTitle(title: string): CodexTitle {
  const [head = '', id = '', ...rest] = title.split(' | ');
  const idPrefix = /^[0-9a-f]{8}-[0-9a-f-]{15,27}/.exec(id)?.[0];
  const name = idPrefix && !rest[0]?.startsWith(idPrefix.slice(0, 13)) ? rest.join(' | ') : '';
  return { state: stateOf(head), idPrefix, name: typedName(name.replace(/\s*[\u2800-\u28ff]$/, '')) };
}

function stateOf(head: string): Observation['state'] {
  if (head.endsWith('Action Required')) return 'needs-you';
  // Codex says "Starting" while its MCP servers connect, after the prompt is there and takes messages.
  if (/(Ready|Starting)$/.test(head)) return 'idle';
  return /(Working|Thinking|Waiting)$/.test(head) ? 'working' : undefined;
}
