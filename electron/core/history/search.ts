import { setImmediate } from 'node:timers/promises';
import type { ConversationSummary, Entry, SearchHit } from '@shared/history';
import type { Source } from '../../agents/history-store';
import { CHUNKS_A_SOURCE, readChunk, searchableText } from './chunks';
import type { IndexFile } from './index-file';
import type { Query, Snippet } from './words';

/** A conversation to search, with the keys of its sources: its pages, itself and its subagents. */
export interface Searchable {
  summary: ConversationSummary;
  sourceKeys: string[];
}

export interface SearchOptions {
  limit: number;
  sourceOf(key: string): Source | undefined;
  signal?: AbortSignal;
}

/** Text with no word in it is looked for in every chunk, which a later search must be able to cut short. */
const CHUNKS_AT_A_TIME = 100;

/** What was said makes a better snippet than what a tool printed. */
function isSaid({ kind }: Entry): boolean {
  return kind !== 'tool' && kind !== 'result';
}

/** Emphasis, code marks, a heading's signs, and tags such as `<proposed_plan>`. */
const MARKDOWN = /\*\*|`+|(?<=^|\s)#{1,6} |<\/?[a-z]+_[a-z_]+>/g;
const TAG = /<\/?[a-z][^<>]*>/gi;

/** A reply or a page is shown rendered, so its marks are left out around the match. */
function asShown(snippet: Snippet, { kind }: Entry): Snippet {
  if (kind !== 'agent' && kind !== 'page') return snippet;
  const { text, start, end } = snippet;
  const plain = (part: string): string => (kind === 'page' ? part.replace(TAG, '') : part).replace(MARKDOWN, '');
  const before = plain(text.slice(0, start));
  return {
    text: before + text.slice(start, end) + plain(text.slice(end)),
    start: before.length,
    end: before.length + end - start,
  };
}

function hitOf(
  summary: ConversationSummary,
  { text, start, end }: Snippet,
  where: Pick<SearchHit['match'], 'in' | 'conversationId' | 'at'>,
): SearchHit {
  return { ...summary, snippet: text, match: { ...where, start, end } };
}

/** One hit for each matching conversation, in the order given, until there are `limit`. */
export async function searchIndex(
  file: IndexFile,
  query: Query,
  among: Searchable[],
  { limit, sourceOf, signal }: SearchOptions,
): Promise<SearchHit[]> {
  const { expression } = query;
  const listed = (rows: Record<string, unknown> | undefined): number[] => JSON.parse(String(rows?.ids));
  // As one JSON list: a row object for each of tens of thousands would take longer than the search.
  const chunks = expression
    ? listed(file.statement('SELECT json_group_array(rowid) AS ids FROM words WHERE words MATCH ?').get(expression))
    : listed(file.statement('SELECT json_group_array(id) AS ids FROM chunks').get());
  const bySource = Map.groupBy(chunks, (id) => Math.floor(id / CHUNKS_A_SOURCE));
  const sources: Record<string, number> = JSON.parse(
    String(file.statement('SELECT json_group_object(key, id) AS ids FROM sources').get()?.ids),
  );

  let checked = 0;
  const findIn = async ({ summary, sourceKeys }: Searchable): Promise<SearchHit | undefined> => {
    for (const key of sourceKeys) {
      for (const chunk of bySource.get(sources[key] ?? -1) ?? []) {
        if (++checked % CHUNKS_AT_A_TIME === 0) await setImmediate(undefined, { signal });
        const entries = readChunk(file, chunk, sourceOf(key));
        for (const entry of [...entries.filter(isSaid), ...entries.filter((each) => !isSaid(each))]) {
          const snippet = query.snippetOf(searchableText(entry));
          if (snippet)
            return hitOf(summary, asShown(snippet, entry), {
              in: entry.kind,
              conversationId: key.split('/')[1] ?? '',
              at: entry.at,
            });
        }
      }
    }
    const snippet = query.snippetOf(summary.title) ?? query.snippetOf(summary.agentTitle ?? '');
    return snippet && hitOf(summary, snippet, { in: 'title', conversationId: summary.id, at: 0 });
  };

  const hits: SearchHit[] = [];
  for (const conversation of among) {
    const hit = await findIn(conversation);
    if (hit && hits.push(hit) >= limit) break;
  }
  return hits;
}
