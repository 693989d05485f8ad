// `origins/origins.db`: for each turn, the files that it changed, as digests, and which of their lines it wrote.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import type { RecordedTurn } from '@shared/origin';
import type { ConversationRef } from '@shared/page';
import { repositoryOf } from '../../git/git-folder';
import { ensurePrivateFolder } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { isDamage } from '../history/index-file';
import { type Digests, keysIn } from './line-digests';

/** Past this size the oldest tenth of the turns is dropped. */
const STORE_BYTES = 512 * 1024 * 1024;
/** The app and a command may both have the file open. */
const LOCK_WAIT_MS = 20_000;
/** How many of the latest versions are weighed for a line, or are read for a conversation. */
const VERSIONS_READ = 100;

// `secure_delete` and the default journal leave no copy of a prompt that has been removed.
const SET_UP = `
  PRAGMA secure_delete = ON;
  CREATE TABLE IF NOT EXISTS turns (id INTEGER PRIMARY KEY AUTOINCREMENT, repository TEXT NOT NULL, root TEXT NOT NULL,
    agent TEXT NOT NULL, conversationId TEXT NOT NULL, startedAt REAL NOT NULL, at REAL NOT NULL, wasShared INTEGER NOT NULL,
    hasLanded INTEGER NOT NULL DEFAULT 0, number INTEGER, prompt TEXT);
  CREATE INDEX IF NOT EXISTS turns_by_conversation ON turns (conversationId);
  CREATE INDEX IF NOT EXISTS turns_by_repository ON turns (repository);
  CREATE TABLE IF NOT EXISTS versions (id INTEGER PRIMARY KEY AUTOINCREMENT, turn INTEGER NOT NULL, path TEXT NOT NULL,
    change TEXT NOT NULL, lines BLOB NOT NULL, written BLOB NOT NULL);
  CREATE INDEX IF NOT EXISTS versions_by_turn ON versions (turn);
  CREATE INDEX IF NOT EXISTS versions_by_change ON versions (change);
  CREATE TABLE IF NOT EXISTS keys (key INTEGER, version INTEGER, PRIMARY KEY (key, version)) WITHOUT ROWID;`;

const VERSIONS = 'versions JOIN turns ON turns.id = versions.turn';
const COLUMNS = 'versions.id, turn, path, root, agent, conversationId, startedAt, at, hasLanded, lines, written';

export interface NewTurn {
  /** Its `commonDir`. */
  repository: string;
  root: string;
  conversation: ConversationRef;
  startedAt: number;
  /** A moment during it. */
  at: number;
  wasShared: boolean;
}

/** A file as a turn left it. */
export interface NewVersion {
  path: string;
  /** By `changeOf`. */
  change: string;
  /** None for a file in which the turn wrote no line. */
  lines: Digests;
  /** Indexes into `lines`. */
  written: number[];
}

export interface Version extends Pick<NewVersion, 'path' | 'lines'>, Pick<NewTurn, 'root' | 'startedAt' | 'at'> {
  id: number;
  turn: number;
  agent: string;
  conversationId: string;
  hasLanded: boolean;
  written: Set<number>;
}

function asBytes(numbers: Uint32Array): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

function asNumbers(bytes: unknown): Uint32Array {
  return new Uint32Array((bytes as Uint8Array).slice().buffer);
}

function connect(path: string): DatabaseSync {
  const db = new DatabaseSync(path, { timeout: LOCK_WAIT_MS });
  try {
    db.exec(SET_UP);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export class OriginStore {
  private db: DatabaseSync | undefined;
  private readonly statements = new Map<string, StatementSync>();

  private constructor(
    private readonly path: string,
    private readonly limitBytes: number,
  ) {}

  static async open(folder: string, limitBytes: number = STORE_BYTES): Promise<OriginStore> {
    await ensurePrivateFolder(folder);
    return new OriginStore(join(folder, 'origins.db'), limitBytes);
  }

  close(): void {
    this.statements.clear();
    this.db?.close();
    this.db = undefined;
  }

  /** Gives the turn's id. */
  add({ repository, root, conversation, startedAt, at, wasShared }: NewTurn, versions: NewVersion[]): number {
    return this.inTransaction(() => {
      const insert = (sql: string, ...values: SQLInputValue[]): number =>
        Number(this.statement(sql).run(...values).lastInsertRowid);
      const turn = insert(
        'INSERT INTO turns (repository, root, agent, conversationId, startedAt, at, wasShared) VALUES (?, ?, ?, ?, ?, ?, ?)',
        ...[repository, root, conversation.agent, conversation.id, startedAt, at, Number(wasShared)],
      );
      for (const { path, change, lines, written } of versions) {
        const version = insert(
          'INSERT INTO versions (turn, path, change, lines, written) VALUES (?, ?, ?, ?, ?)',
          ...[turn, path, change, asBytes(lines), asBytes(Uint32Array.from(written))],
        );
        const keys = JSON.stringify(written.flatMap(keysIn(lines)));
        insert('INSERT OR IGNORE INTO keys SELECT value, ? FROM json_each(?)', version, keys);
      }
      this.dropOldest(turn);
      return turn;
    });
  }

  describe(turn: number, { at, number, prompt }: { at: number; number: number; prompt: string }): void {
    this.rows('UPDATE turns SET at = ?, number = ?, prompt = ? WHERE id = ?', at, number, prompt, turn);
  }

  forgetPrompts({ agent, id }: ConversationRef): void {
    this.rows('UPDATE turns SET prompt = NULL WHERE agent = ? AND conversationId = ?', agent, id);
  }

  /** A later task may have the same folder, so `since` is when this one began. */
  markLanded(root: string, since: number): void {
    this.rows('UPDATE turns SET hasLanded = 1 WHERE root = ? AND startedAt >= ?', root, since);
  }

  /** For each repository, the folders where it may be opened: its own, and then those that its turns ran in. */
  repositories(): string[][] {
    const sql = 'SELECT repository, json_group_array(DISTINCT root) AS roots FROM turns GROUP BY repository';
    return this.rows(sql).map(({ repository, roots }) => [
      repositoryOf({ commonDir: String(repository) }),
      ...JSON.parse(String(roots)),
    ]);
  }

  turn(id: number): RecordedTurn {
    const [{ agent, conversationId, startedAt, at, wasShared, number, prompt } = {}] = this.rows(
      'SELECT * FROM turns WHERE id = ?',
      id,
    );
    return {
      id,
      conversation: { agent: String(agent), id: String(conversationId) },
      startedAt: Number(startedAt),
      at: Number(at),
      wasShared: Boolean(wasShared),
      number: typeof number === 'number' ? number : undefined,
      prompt: typeof prompt === 'string' ? prompt : undefined,
    };
  }

  /** The ids of the versions that wrote a line with one of these keys. Those of `path` come first, and then the latest. */
  versionsWriting(repository: string, path: string, keys: number[]): number[] {
    const sql = `SELECT DISTINCT versions.id FROM keys CROSS JOIN ${VERSIONS}
      WHERE key IN (SELECT value FROM json_each(?)) AND versions.id = version AND repository = ?
      ORDER BY path = ? DESC, versions.id DESC LIMIT ${VERSIONS_READ}`;
    return this.rows(sql, JSON.stringify(keys), repository, path).map(({ id }) => Number(id));
  }

  version(id: number): Version | undefined {
    return this.versions('versions.id = ?', id)[0];
  }

  /** The latest first. */
  versionsMaking(repository: string, change: string): Version[] {
    return this.versions('change = ? AND +repository = ?', change, repository);
  }

  /** The versions that the same conversation left in the same checkout, the latest first. */
  versionsBeside({ conversationId, root }: Version): Version[] {
    return this.versions('conversationId = ? AND root = ?', conversationId, root);
  }

  private versions(condition: string, ...values: SQLInputValue[]): Version[] {
    const sql = `SELECT ${COLUMNS} FROM ${VERSIONS} WHERE ${condition} ORDER BY versions.id DESC LIMIT ${VERSIONS_READ}`;
    return this.rows(sql, ...values).map((row) => ({
      ...(row as unknown as Version),
      hasLanded: Boolean(row.hasLanded),
      lines: asNumbers(row.lines),
      written: new Set(asNumbers(row.written)),
    }));
  }

  private dropOldest(latest: number): void {
    const [{ bytes, first } = {}] = this.rows(
      `SELECT (page_count - freelist_count) * page_size AS bytes, (SELECT min(id) FROM turns) AS first
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
    );
    if (Number(bytes) <= this.limitBytes || first === latest) return;
    const firstKept = Number(first) + Math.ceil((latest - Number(first)) / 10);
    this.rows('DELETE FROM keys WHERE version <= (SELECT max(id) FROM versions WHERE turn < ?)', firstKept);
    this.rows('DELETE FROM versions WHERE turn < ?', firstKept);
    this.rows('DELETE FROM turns WHERE id < ?', firstKept);
    this.dropOldest(latest);
  }

  private rows(sql: string, ...values: SQLInputValue[]): Record<string, unknown>[] {
    return this.despiteDamage(() => this.statement(sql).all(...values));
  }

  private inTransaction<T>(work: () => T): T {
    return this.despiteDamage(() => {
      this.statement('BEGIN IMMEDIATE').run();
      try {
        const result = work();
        this.statement('COMMIT').run();
        return result;
      } finally {
        if (this.db?.isTransaction) this.db.exec('ROLLBACK');
      }
    });
  }

  /** A damaged file is begun anew. It is not set aside, since a deleted conversation's prompts could not be taken out of it. */
  private despiteDamage<T>(work: () => T): T {
    const isNested = this.db?.isTransaction;
    try {
      return work();
    } catch (error) {
      if (isNested || !isDamage(error)) throw error;
      this.close();
      logError(error);
      for (const ending of ['', '-journal']) rmSync(this.path + ending, { force: true });
      return work();
    }
  }

  private statement(sql: string): StatementSync {
    this.db ??= connect(this.path);
    const statement = this.statements.get(sql) ?? this.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
