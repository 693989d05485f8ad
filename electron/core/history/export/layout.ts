import type { ConversationSummary, Entry } from '@shared/history';
import type { StoredPage } from '../stored-pages';
import { isoTime } from '../times';

/** How a readable export writes each of its parts. */
export interface Layout {
  opening(summary: ConversationSummary): string;
  subagent(title: string): string;
  /** `page` comes with an entry of that kind. */
  entry(entry: Entry, page?: StoredPage): string | Promise<string>;
  closing: string;
}

export function factsOf({ agent, id, dir, model, startedAt }: ConversationSummary): string {
  return [agent, model, dir, timeOf(Date.parse(startedAt)), id].filter(Boolean).join(' · ');
}

export function timeOf(at: number): string {
  return `${isoTime(at).slice(0, 16).replace('T', ' ')} UTC`;
}

export function headingOf({ kind, title, failed }: Entry): string {
  const headings: Partial<Record<Entry['kind'], string>> = {
    user: 'User',
    agent: 'Agent',
    tool: `${title}${failed ? ' (failed)' : ''}`,
    page: `Page: ${title}`,
    answer: `Answer to: ${title}`,
    subagent: `Subagent: ${title}`,
  };
  return headings[kind] ?? 'Note';
}
