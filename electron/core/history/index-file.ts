import { closeSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { StatementSync } from 'node:sqlite';
import { DatabaseSync } from 'node:sqlite';
import { messageOf } from '@shared/errors';

/** Raise this with any change to the tables or to what is read into them: the index is then built again. */
const VERSION = 5;
/** The app and a command may both be indexing, and one long transcript is one transaction. */
const LOCK_WAIT_MS = 120_000;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

// The word index keeps no positions, which makes it small and quick to build. Matches are checked against the chunks.
const TABLES = `
  CREATE TABLE sources (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, stamp TEXT, bookmark TEXT, problems TEXT,
    rewound TEXT);
  CREATE TABLE chunks (id INTEGER PRIMARY KEY, at REAL NOT NULL, characters INTEGER NOT NULL, place TEXT);
  CREATE TABLE copies (id INTEGER PRIMARY KEY, entries TEXT NOT NULL);
  CREATE VIRTUAL TABLE words USING fts5 (text, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
  INSERT INTO words (words, rank) VALUES ('hashsize', 16777216), ('automerge', 16), ('crisismerge', 32);
  CREATE TABLE usage (source INTEGER, key TEXT, request TEXT, may_repeat INTEGER, is_inherited INTEGER, at REAL,
    model TEXT, input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cost REAL,
    PRIMARY KEY (source, key, request)) WITHOUT ROWID;
  CREATE TABLE totals (source INTEGER, total TEXT);
  CREATE INDEX totals_by_source ON totals (source);
  PRAGMA user_version = ${VERSION};`;

export class DamagedIndexError extends Error {}

export function isDamage(error: unknown): boolean {
  const code = (error as { errcode?: number } | undefined)?.errcode;
  if (code === undefined) return error instanceof DamagedIndexError;
  return [SQLITE_CORRUPT, SQLITE_NOTADB].includes(code & 0xff) || /no such|fts5|vtable/.test(messageOf(error));
}

/** `index.db`, which holds nothing that cannot be read again from elsewhere. */
export class IndexFile {
  private db: DatabaseSync | undefined;
  private readonly statements = new Map<string, StatementSync>();

  constructor(private readonly path: string) {}

  statement(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.connection().prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  exec(sql: string): void {
    this.connection().exec(sql);
  }

  async inTransaction(task: () => Promise<void>): Promise<void> {
    const db = this.connection();
    db.exec('BEGIN IMMEDIATE');
    try {
      await task();
      db.exec('COMMIT');
    } finally {
      if (db.isOpen && db.isTransaction) db.exec('ROLLBACK');
    }
  }

  close(): void {
    this.statements.clear();
    this.db?.close();
    this.db = undefined;
  }

  discard(): void {
    this.close();
    for (const ending of ['', '-wal', '-shm']) rmSync(this.path + ending, { force: true });
  }

  private connection(): DatabaseSync {
    if (this.db) return this.db;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    // The index holds what was said, so it is as private as the agents' own files.
    closeSync(openSync(this.path, 'a', 0o600));
    const db = new DatabaseSync(this.path, { timeout: LOCK_WAIT_MS });
    this.db = db;
    const version = (): unknown => db.prepare('PRAGMA user_version').get()?.user_version;
    // No waiting for the disk: an index that a power cut damages is built again.
    db.exec(
      'PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA journal_size_limit = 8388608',
    );
    if (version() === 0) {
      db.exec('BEGIN IMMEDIATE');
      if (version() === 0) db.exec(TABLES);
      db.exec('COMMIT');
    }
    if (version() !== VERSION) throw new DamagedIndexError('The index is from another version.');
    return db;
  }
}
