import type { Signals } from '../pty-host/protocol';
import type { Observation } from './observation';

// Maps, because in a plain object a program's word such as "constructor" would find something.
const STATES = new Map<string | undefined, Observation['state']>([
  ['idle', 'idle'],
  ['done', 'idle'],
  ['working', 'working'],
  ['blocked', 'needs-you'],
  ['error', 'error'],
]);
const BLOCKED_REASONS = new Map<string | undefined, string>([
  ['permission', 'Asks for permission'],
  ['question', 'Has a question'],
]);

/** What a program says of itself through OSC 7501; nothing if it says nothing. */
export function reportedState({ programStatus = '', turns }: Signals): Observation {
  const fields = new Map(programStatus.split(':').map((field) => field.split(/=(.*)/s, 2) as [string, string]));
  const state = STATES.get(fields.get('state'));
  if (!state) return {};
  const message = Buffer.from(fields.get('msg') ?? '', 'base64').toString() || undefined;
  const kind = fields.get('kind');
  // A failed sign-in opens no dialog, and the user must be able to send /login.
  if (kind === 'auth') return { state: 'error', detail: message ?? 'Needs you to sign in', turns };
  if (state === 'needs-you') {
    const waitsFor = kind === 'permission' || kind === 'question' ? kind : undefined;
    return { state, detail: message ?? BLOCKED_REASONS.get(kind), hasDialog: true, waitsFor, turns };
  }
  return { state, detail: state === 'error' ? message : undefined, turns };
}

/** For a program that reports nothing: its bell, and whether its output keeps coming. */
export function guessedState({ alert, output }: Signals): Observation {
  if (alert) return { state: 'needs-you', detail: alert.text ?? 'Rang the bell' };
  return { state: output === 'busy' ? 'working' : 'idle' };
}
