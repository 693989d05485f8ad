import type { IndexProgress } from '@shared/history';
import type { Passage, Source } from '../../agents/history-store';
import { newPassage } from '../../agents/history-store';
import { TaskQueue } from '../../system/scheduling';
import { unreadable } from './catalogue';
import { addChunk, CHUNKS_A_SOURCE, chunksOf, removeChunk } from './chunks';
import type { IndexFile } from './index-file';
import { recordUsage } from './usage';

/** A transaction ends after this long, so that others can write and a crash loses little. */
const BATCH_MS = 1200;
const PAGES_ENDING = '/pages';

export interface IndexedSource {
  id: number;
  key: string;
  stamp: string | null;
  bookmark: string | null;
  problems: string | null;
  rewound?: string | null;
}

export function pagesKey(conversationKey: string): string {
  return conversationKey + PAGES_ENDING;
}

export function conversationKeyOf(sourceKey: string): string {
  return sourceKey.split('/', 2).join('/');
}

export function problemsOfSource(source: IndexedSource | undefined): string[] {
  return JSON.parse(source?.problems ?? '[]');
}

/** Brings the index in line with its sources, reading only what has changed. */
export class Indexer {
  private readonly writes = new TaskQueue();

  constructor(private readonly file: IndexFile) {}

  indexed(): Map<string, IndexedSource> {
    const rows = this.file
      .statement('SELECT id, key, stamp, problems FROM sources')
      .all() as unknown as IndexedSource[];
    return new Map(rows.map((row) => [row.key, row]));
  }

  source(key: string): IndexedSource | undefined {
    return this.file.statement('SELECT * FROM sources WHERE key = ?').get(key) as IndexedSource | undefined;
  }

  async update(sources: Map<string, Source>, onProgress?: (progress: IndexProgress) => void): Promise<void> {
    const indexed = this.indexed();
    const stale = [...sources].filter(([key, { stamp }]) => indexed.get(key)?.stamp !== stamp);
    const total = stale.length;
    while (stale.length > 0) {
      onProgress?.({ done: total - stale.length, total });
      await this.write(async () => {
        const deadline = performance.now() + BATCH_MS;
        for (let next = stale.shift(); next; next = performance.now() < deadline ? stale.shift() : undefined)
          await this.readIn(...next);
      });
    }
  }

  async forget(isGone: (key: string) => boolean): Promise<void> {
    const gone = [...this.indexed().values()].filter(({ key }) => isGone(key));
    if (gone.length === 0) return;
    await this.write(async () => {
      for (const { id } of gone) {
        this.clear(id);
        this.file.statement('DELETE FROM sources WHERE id = ?').run(id);
      }
    });
  }

  /** Throws the index away, once no write is under way. */
  discard(): Promise<void> {
    return this.writes.run(async () => this.file.discard());
  }

  private write(task: () => Promise<void>): Promise<void> {
    return this.writes.run(() => this.file.inTransaction(task));
  }

  private clear(source: number): void {
    for (const { id } of chunksOf(this.file, source)) removeChunk(this.file, id);
    for (const table of ['usage', 'totals']) this.file.statement(`DELETE FROM ${table} WHERE source = ?`).run(source);
  }

  private async readIn(key: string, source: Source): Promise<void> {
    const { file } = this;
    const known = this.source(key);
    // Another process may have got there first.
    if (known?.stamp === source.stamp) return;
    const id = known?.id ?? Number(file.statement('INSERT INTO sources (key) VALUES (?)').run(key).lastInsertRowid);
    let chunk: number | undefined;
    let ending: Passage['ending'];
    for await (const passage of passagesOf(source, known?.bookmark ?? undefined, () => known && this.clear(id))) {
      chunk ??= chunksOf(file, id).at(-1)?.id ?? id * CHUNKS_A_SOURCE;
      if (passage.entries.length > 0) addChunk(file, ++chunk, passage);
      recordUsage(file, id, passage);
      ending = passage.ending;
    }

    // With no stamp, one that failed is tried again next time.
    const stamp = ending?.hasFailed ? null : source.stamp;
    file
      .statement('UPDATE sources SET stamp = ?, bookmark = ?, problems = ?, rewound = ? WHERE id = ?')
      .run(
        stamp,
        ending?.bookmark ?? null,
        JSON.stringify(ending?.problems ?? []),
        JSON.stringify(ending?.rewound ?? []),
        id,
      );
  }
}

/** A source that cannot be read ends with a passage that says so. If it threw, the whole batch would be rolled back. */
export async function* passagesOf(
  source: Source,
  bookmark: string | undefined,
  startOver: () => void,
): AsyncGenerator<Passage> {
  let canGoOn = false;
  try {
    canGoOn = bookmark !== undefined && source.continues?.(bookmark) === true;
  } catch {
    // The read below fails in the same way, and reports it.
  }
  if (!canGoOn) startOver();
  try {
    yield* source.read(canGoOn ? bookmark : undefined);
  } catch (error) {
    yield { ...newPassage(), ending: { problems: [unreadable(error)], hasFailed: true } };
  }
}
