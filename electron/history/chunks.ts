import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { messageOf } from '@shared/errors';
import type { Entry } from '@shared/history';
import { DamagedIndexError, type IndexFile } from './index-file';
import { indexedWords } from './words';

/** Fewer, larger rows keep a search for a common word quick; smaller ones keep checking a match quick. */
const CHUNK_CHARACTERS = 24_000;
/** A chunk's id is its source's id times this, plus its place in the source. */
export const CHUNKS_A_SOURCE = 2 ** 20;
const PACKING = { params: { [constants.ZSTD_c_compressionLevel]: 1, [constants.ZSTD_c_checksumFlag]: 1 } };

export function searchableText({ title, text, output }: Entry): string {
  return [title, text, output].filter(Boolean).join('\n');
}

function idRange(source: number): [first: number, last: number] {
  return [source * CHUNKS_A_SOURCE, (source + 1) * CHUNKS_A_SOURCE - 1];
}

/** A source's chunks in order, each with the time of its first entry. */
export function chunksOf(file: IndexFile, source: number): { id: number; at: number }[] {
  return file.statement('SELECT id, at FROM chunks WHERE id BETWEEN ? AND ?').all(...idRange(source)) as {
    id: number;
    at: number;
  }[];
}

export function readChunk(file: IndexFile, id: number): Entry[] {
  const packed = file.statement('SELECT entries FROM chunks WHERE id = ?').get(id)?.entries as Uint8Array | undefined;
  try {
    return packed ? JSON.parse(zstdDecompressSync(packed).toString()) : [];
  } catch (error) {
    throw new DamagedIndexError(messageOf(error));
  }
}

export function removeChunk(file: IndexFile, id: number): void {
  file.statement('DELETE FROM words WHERE rowid = ?').run(BigInt(id));
  file.statement('DELETE FROM chunks WHERE id = ?').run(id);
}

/** Adds entries to the end of a source. */
export class ChunkWriter {
  private id: number;
  private entries: Entry[] = [];
  private texts: string[] = [];
  private characters = 0;

  constructor(
    private readonly file: IndexFile,
    source: number,
  ) {
    // The last chunk is opened again, so that a conversation that grows a line at a time does not end up in crumbs.
    const last = chunksOf(file, source).at(-1)?.id;
    this.id = last ?? idRange(source)[0];
    if (last === undefined) return;
    const entries = readChunk(file, last);
    removeChunk(file, last);
    this.add(entries);
  }

  add(entries: Entry[]): void {
    for (const entry of entries) {
      // A result stays with its call.
      if (this.characters >= CHUNK_CHARACTERS && entry.kind !== 'result') this.flush();
      const text = searchableText(entry);
      this.entries.push(entry);
      this.texts.push(text);
      this.characters += text.length;
    }
  }

  flush(): void {
    const { file, entries, texts, id } = this;
    if (!entries[0]) return;
    file
      .statement('INSERT INTO chunks VALUES (?, ?, ?)')
      .run(id, entries[0].at, zstdCompressSync(JSON.stringify(entries), PACKING));
    file.statement('INSERT INTO words (rowid, text) VALUES (?, ?)').run(BigInt(id), indexedWords(texts.join('\n')));
    [this.entries, this.texts, this.characters, this.id] = [[], [], 0, id + 1];
  }
}
