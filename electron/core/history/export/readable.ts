import type { ConversationSummary, Entry } from '@shared/history';
import type { StoredConversation } from '../../../agents/history-store';
import { pageEntries } from '../page-entries';
import type { StoredPage, StoredPages } from '../stored-pages';
import { timeline } from '../timeline';
import { htmlLayout } from './html';
import type { Layout } from './layout';
import { markdownLayout } from './markdown';
import { redact } from './redact';

export interface Chapter {
  summary: ConversationSummary;
  stored: StoredConversation;
  pages: StoredPages;
  /** Where its subagents began. */
  subagents: Entry[];
}

function redacted(entry: Entry): Entry {
  const { text, title, output } = entry;
  return { ...entry, text: redact(text), title: title && redact(title), output: output && redact(output) };
}

async function* chapterText({ stored, pages, subagents }: Chapter, layout: Layout): AsyncGenerator<string> {
  const { entries: ofPages, problems } = await pageEntries(pages);
  const byName = new Map<string | undefined, StoredPage>();
  for await (const page of pages.read(() => {})) byName.set(page.name, page);
  async function* passages(): AsyncGenerator<Entry[]> {
    for await (const { entries, ending } of stored.read()) {
      problems.push(...(ending?.problems ?? []));
      yield entries;
    }
  }
  for await (const entry of timeline(passages(), [...subagents, ...ofPages])) {
    yield await layout.entry(redacted(entry), entry.kind === 'page' ? byName.get(entry.ref) : undefined);
  }
  for (const text of problems) yield await layout.entry({ kind: 'note', at: 0, text });
}

/** A conversation and then each of its subagents, as a document to read. */
export async function* readableText(chapters: Chapter[], format: 'markdown' | 'html'): AsyncGenerator<string> {
  const layout = format === 'html' ? htmlLayout : markdownLayout;
  for (const [index, chapter] of chapters.entries()) {
    const title = redact(chapter.summary.title);
    yield index === 0 ? layout.opening({ ...chapter.summary, title }) : layout.subagent(title);
    yield* chapterText(chapter, layout);
  }
  yield layout.closing;
}
