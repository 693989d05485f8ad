import type { Entry, Transcript, TranscriptPlace } from '@shared/history';
import { chunksOf, readChunk } from './chunks';
import type { IndexFile } from './index-file';
import type { IndexedSource } from './indexer';
import { problemsOfSource } from './indexer';
import { messageHtml } from './message-markdown';
import { timeline } from './timeline';

/** About 200,000 characters, which the window draws without a pause. */
const CHUNKS_SHOWN = 8;

/** One stretch of a conversation, from the index, so that the end of a huge one opens as fast as a short one. */
export async function transcriptOf(
  file: IndexFile,
  source: IndexedSource | undefined,
  extras: Entry[],
  { at, startChunk, endChunk }: TranscriptPlace,
): Promise<Transcript> {
  const chunks = source ? chunksOf(file, source.id) : [];
  const latest = Math.max(0, chunks.length - CHUNKS_SHOWN);
  const around = at === undefined ? undefined : Math.max(0, chunks.findLastIndex((chunk) => chunk.at < at) - 1);
  const start =
    endChunk === undefined ? (startChunk ?? Math.min(around ?? latest, latest)) : Math.max(0, endChunk - CHUNKS_SHOWN);
  const end = endChunk ?? start + CHUNKS_SHOWN;
  const [from, until] = [start > 0 ? (chunks[start]?.at ?? 0) : -Infinity, chunks[end]?.at ?? Infinity];

  const entries: Transcript['entries'] = [];
  const passages = chunks.slice(start, end).map(({ id }) => readChunk(file, id));
  for await (const entry of timeline(
    passages,
    extras.filter((extra) => extra.at >= from && extra.at < until),
  )) {
    if (entry.kind === 'agent') entries.push({ ...entry, html: messageHtml(entry.text) });
    // The window shows the page itself.
    else entries.push(entry.kind === 'page' ? { ...entry, text: '' } : entry);
  }
  return {
    entries,
    earlier: start > 0 ? { endChunk: start } : undefined,
    later: end < chunks.length ? { startChunk: end } : undefined,
    problems: problemsOfSource(source),
  };
}
