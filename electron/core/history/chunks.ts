import type { Entry } from '@shared/history';
import type { Passage, Source } from '../../agents/history-store';
import { distinctWords } from './distinct-words';
import { DamagedIndexError, type IndexFile } from './index-file';
import { indexedWords } from './words';

/** A chunk's id is its source's id times this, plus its position in the source. */
export const CHUNKS_A_SOURCE = 2 ** 20;

export interface Chunk {
  id: number;
  /** The time of its first entry. */
  at: number;
  characters: number;
}

export function searchableText({ title, text, output }: Entry): string {
  return [title, text, output].filter(Boolean).join('\n');
}

export function chunksOf(file: IndexFile, source: number): Chunk[] {
  const rows = file.statement('SELECT id, at, characters FROM chunks WHERE id >= ? AND id < ?');
  return rows.all(source * CHUNKS_A_SOURCE, (source + 1) * CHUNKS_A_SOURCE) as unknown as Chunk[];
}

/** Where a source can find a passage again, only its locator is kept: a copy would triple the time to index. */
export function addChunk(file: IndexFile, id: number, { entries, locator }: Passage): void {
  const text = entries.map(searchableText).join('\n');
  file.statement('INSERT INTO chunks VALUES (?, ?, ?, ?)').run(id, entries[0]?.at ?? 0, text.length, locator ?? null);
  file.statement('INSERT INTO words (rowid, text) VALUES (?, ?)').run(BigInt(id), distinctWords(indexedWords(text)));
  if (locator === undefined) file.statement('INSERT INTO copies VALUES (?, ?)').run(id, JSON.stringify(entries));
}

export function readChunk(file: IndexFile, id: number, source: Pick<Source, 'reread'> | undefined): Entry[] {
  const row = file
    .statement('SELECT place AS locator, entries FROM chunks LEFT JOIN copies USING (id) WHERE id = ?')
    .get(id);
  try {
    return typeof row?.locator === 'string'
      ? (source?.reread?.(row.locator) ?? [])
      : JSON.parse(String(row?.entries ?? '[]'));
  } catch (error) {
    if (error instanceof SyntaxError) throw new DamagedIndexError(error.message);
    // The file has gone since it was indexed.
    return [];
  }
}

export function removeChunk(file: IndexFile, id: number): void {
  for (const table of ['words', 'chunks', 'copies'])
    file.statement(`DELETE FROM ${table} WHERE rowid = ?`).run(BigInt(id));
}
