import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Id } from '@shared/ids';
import { z } from 'zod';
import type { Environment } from '../../system/processes/environment';
import type { StoredConversation } from '../history-store';
import type { RawMessage } from './transcript';
import { messageTranscript, modelOfMessage } from './transcript';

const LOCK_WAIT_MS = 400;

const SessionRow = z.object({
  id: Id,
  parent_id: Id.nullish(),
  title: z.string(),
  directory: z.string(),
  time_created: z.number(),
  time_updated: z.number(),
  activity: z.string(),
});

/** OpenCode's SQLite file, opened read-only and only for as long as each question takes. */
export class OpencodeDatabase {
  constructor(readonly path: string) {}

  conversations(): StoredConversation[] {
    const rows = this.all(`
      SELECT id, parent_id, title, directory, time_created, time_updated,
        (SELECT count(*) || ' ' || ifnull(max(time_updated), 0) FROM message WHERE session_id = session.id) AS activity,
        (SELECT data FROM message WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1) AS latest
      FROM session`);
    return rows.flatMap((raw) => {
      const row = SessionRow.safeParse(raw).data;
      if (!row) return [];
      return {
        id: row.id,
        parentId: row.parent_id ?? undefined,
        stamp: `${row.time_updated} ${row.activity} ${row.title} ${row.directory}`,
        updatedAt: row.time_updated,
        describe: async () => ({
          title: row.title,
          dir: row.directory,
          startedAt: row.time_created,
          model: modelOfMessage(String(raw.latest)),
        }),
        ...messageTranscript((ids) => this.messages(row.id, ids)),
      };
    });
  }

  has(id: string): boolean {
    return this.all('SELECT 1 FROM session WHERE id = ?', id).length > 0;
  }

  sessionTitled(title: string): string | undefined {
    return Id.safeParse(this.all('SELECT id FROM session WHERE title = ?', title)[0]?.id).data;
  }

  modelOf(id: string): string | undefined {
    return modelOfMessage(
      String(this.all('SELECT data FROM message WHERE session_id = ? ORDER BY time_created DESC LIMIT 1', id)[0]?.data),
    );
  }

  messageCount(id: string): number {
    return Number(this.all('SELECT count(*) AS count FROM message WHERE session_id = ?', id)[0]?.count ?? 0);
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

  private *messages(sessionId: string, ids?: string[]): Generator<RawMessage> {
    const db = this.open();
    try {
      const parts = db.prepare('SELECT data FROM part WHERE message_id = ? ORDER BY id');
      const which = ids ? 'id IN (SELECT value FROM json_each(?))' : 'session_id = ?';
      const rows = db
        .prepare(`SELECT id, data FROM message WHERE ${which} ORDER BY time_created, id`)
        .all(ids ? JSON.stringify(ids) : sessionId);
      for (const row of rows) {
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
  return join(env.XDG_DATA_HOME || join(env.HOME || homedir(), '.local', 'share'), 'opencode');
}

export function openDatabase(env: Environment): OpencodeDatabase {
  return new OpencodeDatabase(resolve(dataFolder(env), env.OPENCODE_DB || 'opencode.db'));
}
