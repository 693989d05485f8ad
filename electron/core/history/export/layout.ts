import type { ConversationSummary, Entry } from '@shared/history';
import type { PageContent } from '../stored-pages';
import { isoTime } from '../times';

/** What an entry only names: a page's file, or an answer's images as data addresses. */
export interface Contents {
  page?: PageContent;
  images?: string[];
}

/** How a readable export writes each of its parts. */
export interface Layout {
  opening(summary: ConversationSummary): string;
  subagent(title: string): string;
  entry(entry: Entry, contents?: Contents): string | Promise<string>;
  closing: string;
}

export function factsOf({ agent, id, dir, model, startedAt }: ConversationSummary): string {
  return [agent, model, dir, timeOf(Date.parse(startedAt)), id].filter(Boolean).join(' · ');
}

export function timeOf(at: number): string {
  return `${isoTime(at).slice(0, 16).replace('T', ' ')} UTC`;
}

export function headingOf({ kind, title, failed, revision = 1, isRewound }: Entry): string {
  const headings: Partial<Record<Entry['kind'], string>> = {
    user: 'User',
    agent: 'Agent',
    tool: `${title}${failed ? ' (failed)' : ''}`,
    page: `Page: ${title}${revision > 1 ? ` (revision ${revision})` : ''}`,
    answer: `Answer to: ${title}`,
    subagent: `Subagent: ${title}`,
  };
  return `${headings[kind] ?? 'Note'}${isRewound ? ' (rewound)' : ''}`;
}
