import { join } from 'node:path';
import { type Environment, homeFolderIn } from '../../system/processes/environment';

export function copilotHome(env: Environment): string {
  return env.COPILOT_HOME || join(homeFolderIn(env), '.copilot');
}

export function sessionsFolder(env: Environment): string {
  return join(copilotHome(env), 'session-state');
}

/** A conversation has one from its first prompt on. */
export function transcriptIn(sessions: string, id: string): string {
  return join(sessions, id, 'events.jsonl');
}
