import { Split } from '@shared/app-state';
import { TerminalSize } from '@shared/terminal-stream';
import { z } from 'zod';
import { readJson } from '../../system/files/files';
import { describeInvalid, StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { SessionRecord } from './session-record';

const FIRST_SIZE = { cols: 80, rows: 30 };

/** Records are checked one by one, so that a bad one costs only its own tab. */
export const SessionsFile = z.looseObject({
  sessions: z.array(z.unknown()).default([]),
  /** Closed tabs that can be reopened, the latest last. */
  closed: z.array(z.unknown()).default([]),
  /** Records that could not be read. They may hold a draft, so they are kept for the user to mend. */
  unreadable: z.array(z.unknown()).optional(),
  workspaces: z.array(z.string()).default([]),
  splits: z.array(Split).default([]).catch([]),
  /** So that a new terminal starts at the size that it will be shown at. */
  terminalSize: TerminalSize.default(FIRST_SIZE).catch(FIRST_SIZE),
});
export type SessionsFile = z.infer<typeof SessionsFile>;

export function openSessionsFile(home: Home, warn: (message: string) => void): Promise<StoredFile<SessionsFile>> {
  return StoredFile.open(home.path('sessions.json'), { version: 1, schema: SessionsFile }, warn);
}

/** The good records of one of the file's lists. The others move to `unreadable`. */
export function takeRecords(
  stored: SessionsFile,
  list: 'sessions' | 'closed',
  warn: (message: string) => void,
): SessionRecord[] {
  const records = new Map<string, SessionRecord>();
  for (const entry of stored[list]) {
    const { data, error } = SessionRecord.safeParse(entry);
    if (data && !records.has(data.id)) {
      records.set(data.id, data);
      continue;
    }
    stored.unreadable = [...(stored.unreadable ?? []), entry];
    const cause = error ? describeInvalid(error) : 'its id is there twice';
    warn(`A tab in sessions.json could not be read (${cause}). It is kept there, under "unreadable".`);
  }
  return [...records.values()];
}

/** The open tabs, for a command that runs while no core does. */
export async function readSessionRecords(home: Home): Promise<SessionRecord[]> {
  const stored = await readJson(home.path('sessions.json'), SessionsFile);
  return stored ? takeRecords(stored, 'sessions', () => {}) : [];
}
