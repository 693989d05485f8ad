// What each agent is asked, and gives, when a turn of one of its conversations is tried again in another folder.
import { LineSplitter, parseLine, readBlocks } from '../system/files/lines';
import type { Environment } from '../system/processes/environment';

export const FORK_TIMEOUT_MS = 120_000;

export interface ForkContext {
  conversationId: string;
  /** When the first prompt to leave out was sent, as its entry in History has it. */
  at: number;
  /** The folder that the fork is to work in. */
  dir: string;
  env: Environment;
  /** The arguments of the session that had the conversation. */
  args: string[];
}

export interface Fork {
  /** The arguments of a session that goes on from there, in the mode that the turn began in. They hold no prompt. */
  args: string[];
  /** Deletes the fork. Absent if nothing came before the turn: then no fork is made, and `args` begin a conversation. */
  discard?(): Promise<unknown>;
}

export class TurnNotFound extends Error {
  constructor() {
    super('Its record of the conversation does not have that turn.');
  }
}

export class TooOldToFork extends Error {
  constructor() {
    super('This version cannot fork at an earlier turn. Update it, and try again.');
  }
}

/** The first value that `pick` gives for a record of a JSON-lines file. Only the lines that hold `needle` are parsed. */
export async function findRecord<T>(
  path: string,
  needle: string,
  pick: (record: Record<string, unknown>) => T | undefined,
): Promise<T | undefined> {
  const splitter = new LineSplitter();
  for await (const block of readBlocks(path))
    for (const line of splitter.push(block)) {
      const record = line.includes(needle) ? parseLine(line) : undefined;
      const value = record && pick(record);
      if (value !== undefined) return value;
    }
  return undefined;
}
