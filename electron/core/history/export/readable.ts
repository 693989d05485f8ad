import { messageOf } from '@shared/errors';
import type { ConversationSummary, Entry } from '@shared/history';
import type { Passage, StoredConversation } from '../../../agents/history-store';
import { imageFormat } from '../../../formats/formats';
import { inOrder, markRewound } from '../in-order';
import { pageEntries, wordsOf } from '../page-entries';
import type { StoredPage, StoredPages } from '../stored-pages';
import { htmlLayout } from './html';
import type { Contents, Layout } from './layout';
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

async function dataAddress(path: string, pages: StoredPages): Promise<string> {
  const bytes = await pages.image(path);
  return `data:image/${imageFormat(bytes) ?? 'png'};base64,${bytes.toString('base64')}`;
}

async function* chapterText({ stored, pages, subagents }: Chapter, layout: Layout): AsyncGenerator<string> {
  const { entries: ofPages, problems } = await pageEntries(pages);
  const byName = new Map<string | undefined, StoredPage>();
  for await (const page of pages.read(() => {})) byName.set(page.name, page);
  // Only the end of a conversation tells which of its turns were rewound.
  let ending: Passage['ending'];
  for await (const passage of stored.read()) ending = passage.ending;
  problems.push(...(ending?.problems ?? []));
  async function* passages(): AsyncGenerator<Entry[]> {
    for await (const { entries } of stored.read()) yield markRewound(entries, ending?.rewound ?? []);
  }
  async function withContents(entry: Entry): Promise<[Entry, Contents]> {
    const latest = entry.kind === 'page' ? byName.get(entry.ref) : undefined;
    const page = await latest?.earlier.find(({ revision }) => revision === entry.revision)?.read();
    if (page) return [{ ...entry, text: await wordsOf(page) }, { page }];
    const images = await Promise.all((entry.images ?? []).map((path) => dataAddress(path, pages)));
    return [entry, { page: latest, images }];
  }
  for await (const bare of inOrder(passages(), [...subagents, ...ofPages])) {
    const [entry, contents] = await withContents(bare).catch((error: unknown): [Entry, Contents] => {
      problems.push(redact(`A file of “${bare.title}” cannot be read: ${messageOf(error)}`));
      return [bare, {}];
    });
    yield await layout.entry(redacted(entry), contents);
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
