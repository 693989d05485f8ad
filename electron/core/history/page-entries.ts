import { messageOf } from '@shared/errors';
import type { Entry } from '@shared/history';
import type { Answer } from '@shared/page';
import { newPassage, type Source } from '../../agents/history-store';
import { isImage } from '../../formats/formats';
import { decodePage, isMarkup } from '../../formats/page-text';
import type { StoredPage, StoredPages } from './stored-pages';

async function wordsOf({ format, bytes }: StoredPage): Promise<string> {
  if (isImage(format)) return '';
  const text = decodePage(bytes, format);
  if (!isMarkup(format)) return text.replace(/data:[\w/+.-]+;base64,[\w+/=]+/g, 'data:');
  return (await import('../../formats/visible-text')).visibleText(text);
}

function answerText({ action, fields, text, comments, images = [], errors = [] }: Answer): string {
  return [
    ...(action ? [`Pressed: ${action}`] : []),
    ...Object.entries(fields).map(([name, value]) => `${name}: ${[value].flat().join(', ')}`),
    ...comments.map((comment) => `On “${comment.quote}”: ${comment.text}`),
    ...(text ? [text] : []),
    ...errors.map((error) => `Error: ${error.text} ${error.url}`),
    ...images.map((path) => `Image: ${path}`),
  ].join('\n');
}

/** A conversation's pages and answers, oldest first, and why any page is left out. */
export async function pageEntries(pages: StoredPages): Promise<{ entries: Entry[]; problems: string[] }> {
  const entries: Entry[] = [];
  const problems: string[] = [];
  for await (const page of pages.read((problem) => problems.push(problem))) {
    const { at, title, name, revision } = page;
    try {
      entries.push({ kind: 'page', at, title, ref: name, revision, text: await wordsOf(page) });
    } catch (error) {
      problems.push(`The page ${name} cannot be read: ${messageOf(error)}`);
    }
  }
  for (const answer of await pages.answers()) {
    entries.push({
      kind: 'answer',
      at: Date.parse(answer.submittedAt) || 0,
      title: answer.title,
      ref: answer.page,
      text: answerText(answer),
    });
  }
  return { entries: entries.sort((a, b) => a.at - b.at), problems };
}

/** Undefined for a conversation that has no folder. */
export function pageSource(pages: StoredPages): Source | undefined {
  const stamp = pages.stamp();
  if (stamp === undefined) return undefined;
  return {
    stamp,
    async *read() {
      const { entries, problems } = await pageEntries(pages);
      yield { ...newPassage(), entries, ending: { problems } };
    },
  };
}
