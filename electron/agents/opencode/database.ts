import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Id } from '@shared/ids';
import { z } from 'zod';
import { parseJson } from '../../system/files/files';
import { type Environment, homeFolderIn } from '../../system/processes/environment';
import type { StoredConversation } from '../history-store';
import { lenient } from '../reported-values';
import { messageOfSecondRow } from './second-tables';
import type { RawMessage } from './transcript';
import { messageTranscript, modelOfMessage, titleOf } from './transcript';

const LOCK_WAIT_MS = 400;

const SessionRow = z.object({
  id: Id,
  parent_id: Id.nullish(),
  title: z.string().nullable(),
  version: lenient(z.string()),
  revert: lenient(z.string()),
  directory: z.string(),
  time_created: z.number(),
  time_updated: z.number(),
  activity: z.string(),
});

const Revert = z.object({ messageID: z.string() });

/** OpenCode 2 has tables of its own in the same file, into which it copies the sessions of the first. */
const FIRST = { sessions: 'session', messages: 'message', latestFirst: 'time_created DESC, id DESC' };
const SECOND = { sessions: 'session_v2', messages: 'session_message', latestFirst: 'seq DESC' };
type Tables = typeof FIRST;

/** OpenCode's SQLite file, opened read-only and only for as long as each question takes. */
export class OpencodeDatabase {
  constructor(readonly path: string) {}

  conversations(): StoredConversation[] {
    const first = this.conversationsIn(FIRST);
    const times = new Map(first.map(({ id, updatedAt }) => [id, updatedAt]));
    const second = this.conversationsIn(SECOND).filter(({ id, updatedAt }) => updatedAt > (times.get(id) ?? -1));
    return [...new Map([...first, ...second].map((each) => [each.id, each])).values()];
  }

  has(id: string): boolean {
    return this.updatedAt(FIRST, id) !== undefined;
  }

  /** Whether OpenCode 2 began it or went on with it, so that the first tables have less of it, or none. */
  belongsToSecond(id: string): boolean {
    return (this.updatedAt(SECOND, id) ?? -1) > (this.updatedAt(FIRST, id) ?? -1);
  }

  sessionTitled(title: string): string | undefined {
    return Id.safeParse(this.all('SELECT id FROM session WHERE title = ?', title)[0]?.id).data;
  }

  modelOf(id: string): string | undefined {
    return modelOfMessage(
      String(this.all('SELECT data FROM message WHERE session_id = ? ORDER BY time_created DESC LIMIT 1', id)[0]?.data),
    );
  }

  messageIds(id: string): string[] {
    return this.all('SELECT id FROM message WHERE session_id = ?', id).map((row) => String(row.id));
  }

  /** Every row of a session as JSON lines. The same file holds sign-ins, so it is never copied whole. */
  *rows(id: string): Generator<string> {
    const db = this.open();
    try {
      db.exec('BEGIN');
      const tables = db.prepare(`
        SELECT name FROM sqlite_master AS t WHERE type = 'table' AND name != 'session_share'
          AND EXISTS (SELECT 1 FROM pragma_table_info(t.name) WHERE name = 'session_id') ORDER BY name`);
      for (const table of ['session', ...tables.all().map(({ name }) => String(name))]) {
        const query = `SELECT * FROM "${table.replaceAll('"', '""')}" WHERE ${table === 'session' ? 'id' : 'session_id'} = ?`;
        for (const row of db.prepare(query).iterate(id)) yield `${JSON.stringify({ table, row })}\n`;
      }
    } finally {
      db.close();
    }
  }

  private hasTable(name: string): boolean {
    return this.all('SELECT 1 FROM sqlite_master WHERE name = ?', name).length > 0;
  }

  private updatedAt({ sessions }: Tables, id: string): number | undefined {
    const [row] = this.hasTable(sessions) ? this.all(`SELECT time_updated FROM ${sessions} WHERE id = ?`, id) : [];
    return row && Number(row.time_updated);
  }

  private conversationsIn(tables: Tables): StoredConversation[] {
    // With neither, the query below fails, and so reports a database that we do not know.
    if (!this.hasTable(tables.sessions) && (tables === SECOND || this.hasTable(SECOND.sessions))) return [];
    const own = `FROM ${tables.messages} WHERE session_id = session.id`;
    const columns = this.all('SELECT name FROM pragma_table_info(?)', tables.sessions).map(({ name }) => name);
    const optional = ['version', 'revert'].filter((column) => columns.includes(column));
    const rows = this.all(`
      SELECT id, parent_id, title, directory, time_created, time_updated, ${optional.map((column) => `${column},`).join(' ')}
        (SELECT count(*) || ' ' || ifnull(max(time_updated), 0) ${own}) AS activity,
        (SELECT data ${own} ${tables === SECOND ? "AND type = 'assistant'" : ''} ORDER BY ${tables.latestFirst} LIMIT 1) AS latest
      FROM ${tables.sessions} AS session`);
    return rows.flatMap((raw) => {
      const row = SessionRow.safeParse(raw).data;
      if (!row) return [];
      const messages = (ids?: string[]): Iterable<RawMessage> => this.messages(tables, row.id, ids);
      const undoneId = parseJson(row.revert ?? '', Revert)?.messageID;
      return {
        id: row.id,
        parentId: row.parent_id ?? undefined,
        stamp: `${row.time_updated} ${row.activity} ${row.title} ${row.directory} ${undoneId}`,
        updatedAt: row.time_updated,
        describe: async () => ({
          title: titleOf(row.title, messages),
          dir: row.directory,
          startedAt: row.time_created,
          model: modelOfMessage(String(raw.latest)),
        }),
        ...messageTranscript(messages, tables === FIRST ? row.version : undefined, undoneId),
      };
    });
  }

  private *messages(tables: Tables, sessionId: string, ids?: string[]): Generator<RawMessage> {
    const which = ids ? 'id IN (SELECT value FROM json_each(?))' : 'session_id = ?';
    const wanted = ids ? JSON.stringify(ids) : sessionId;
    const db = this.open();
    try {
      if (tables === SECOND) {
        const rows = db.prepare(`SELECT id, type, data FROM session_message WHERE ${which} ORDER BY seq`);
        for (const { id, type, data } of rows.iterate(wanted))
          yield messageOfSecondRow(String(id), String(type), String(data));
        return;
      }
      const parts = db.prepare('SELECT data FROM part WHERE message_id = ? ORDER BY id');
      const rows = db.prepare(`SELECT id, data FROM message WHERE ${which} ORDER BY time_created, id`);
      for (const row of rows.all(wanted)) {
        const id = String(row.id);
        yield { id, info: String(row.data), parts: parts.all(id).map(({ data }) => String(data)) };
      }
    } finally {
      db.close();
    }
  }

  private all(query: string, ...values: string[]): Record<string, unknown>[] {
    if (!existsSync(this.path)) return [];
    const db = this.open();
    try {
      return db.prepare(query).all(...values);
    } finally {
      db.close();
    }
  }

  private open(): DatabaseSync {
    return new DatabaseSync(this.path, { readOnly: true, timeout: LOCK_WAIT_MS });
  }
}

export function dataFolder(env: Environment): string {
  return join(env.XDG_DATA_HOME || join(homeFolderIn(env), '.local', 'share'), 'opencode');
}

export function openDatabase(env: Environment): OpencodeDatabase {
  return new OpencodeDatabase(resolve(dataFolder(env), env.OPENCODE_DB || 'opencode.db'));
}
