import type { Entry, Transcript, TranscriptPosition } from '@shared/history';
import { messageHtml } from '../../formats/message-markdown';
import type { Chunk } from './chunks';
import { inOrder } from './in-order';

/** As much as the window draws without a pause. */
const CHARACTERS_SHOWN = 150_000;

/** How many of these chunks, from the first, fill a stretch. */
function countShown(chunks: Chunk[]): number {
  let characters = 0;
  return chunks.filter((chunk) => {
    const fits = characters < CHARACTERS_SHOWN;
    characters += chunk.characters;
    return fits;
  }).length;
}

/** One stretch of a conversation, so that the end of a huge one opens as fast as a short one. */
export async function stretchOf(
  chunks: Chunk[],
  read: (id: number) => Entry[],
  extras: Entry[],
  { at, startChunk, endChunk }: TranscriptPosition,
): Promise<Omit<Transcript, 'problems'>> {
  const startFor = (end: number): number => end - countShown(chunks.slice(0, end).reverse());
  const around =
    at === undefined
      ? Infinity
      : Math.max(
          0,
          chunks.findLastIndex((chunk) => chunk.at < at),
        );
  const start = endChunk === undefined ? (startChunk ?? Math.min(around, startFor(chunks.length))) : startFor(endChunk);
  const isToEnd = start >= startFor(chunks.length);
  const end = endChunk ?? (isToEnd ? chunks.length : start + 1 + countShown(chunks.slice(start + 1)));
  const [from, until] = [start > 0 ? (chunks[start]?.at ?? 0) : -Infinity, chunks[end]?.at ?? Infinity];

  const entries: Transcript['entries'] = [];
  const passages = chunks.slice(start, end).map(({ id }) => read(id));
  for await (const entry of inOrder(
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
  };
}
