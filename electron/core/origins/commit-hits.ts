import type { ConversationSummary, SearchHit } from '@shared/history';
import { conversationKey } from '@shared/page';
import type { CommitWriter } from './calls';

const HASH = /^[0-9a-f]{6,64}$/;
const SHOWN_DIGITS = 12;
const LEAD = 'Wrote part of commit ';

interface Sources {
  search(): Promise<SearchHit[]>;
  /** The conversations that pass the search's filter. */
  list(): Promise<{ conversations: ConversationSummary[] }>;
  writersOfCommit(hash: string): Promise<CommitWriter[]>;
}

function hitOf(summary: ConversationSummary, { at, commit, subject }: CommitWriter): SearchHit {
  return {
    ...summary,
    snippet: `${LEAD}${commit.slice(0, SHOWN_DIGITS)}: ${subject}`,
    match: { in: 'user', conversationId: summary.id, at, start: LEAD.length, end: LEAD.length + SHOWN_DIGITS },
  };
}

/** History's search. If the text is a commit's hash, the conversations that wrote that commit come first. */
export async function searchWithCommits(text: string, limit: number | undefined, from: Sources): Promise<SearchHit[]> {
  const hash = text.trim().toLowerCase();
  const [hits, writers] = await Promise.all([from.search(), HASH.test(hash) ? from.writersOfCommit(hash) : []]);
  if (writers.length === 0) return hits;
  const byKey = new Map(writers.map((writer) => [conversationKey(writer.conversation), writer]));
  const own = (await from.list()).conversations.flatMap((summary) => {
    const writer = byKey.get(conversationKey(summary));
    return writer ? hitOf(summary, writer) : [];
  });
  return [...own, ...hits.filter((hit) => !byKey.has(conversationKey(hit)))].slice(0, limit);
}
