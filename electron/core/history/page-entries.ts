import { messageOf } from '@shared/errors';
import type { Entry } from '@shared/history';
import type { Answer } from '@shared/page';
import { newPassage, type Source } from '../../agents/history-store';
import { isImage } from '../../formats/formats';
import { decodePage, isMarkup } from '../../formats/page-text';
import { answerText } from './answer-text';
import type { PageContent, StoredPage, StoredPages } from './stored-pages';

export async function wordsOf({ format, bytes }: PageContent): Promise<string> {
  if (isImage(format)) return '';
  const text = decodePage(bytes, format);
  if (!isMarkup(format)) return text.replace(/data:[\w/+.-]+;base64,[\w+/=]+/g, 'data:');
  return (await import('../../formats/visible-text')).visibleText(text);
}

/** These have no text, so that a page with many revisions is no slower to open. One with no time goes before its answer. */
function earlierEntries({ name, title, at: latest, earlier }: StoredPage, answers: Answer[]): Entry[] {
  let next = latest;
  return earlier.toReversed().map(({ revision, at }) => {
    const answer = answers.find((each) => each.page === name && each.revision === revision);
    next = at ?? Math.min(next, Date.parse(answer?.submittedAt ?? '') || next) - 1;
    return { kind: 'page', at: next, title, ref: name, revision, text: '' };
  });
}

/** A conversation's pages and answers, oldest first, and why any page is left out. */
export async function pageEntries(pages: StoredPages): Promise<{ entries: Entry[]; problems: string[] }> {
  const entries: Entry[] = [];
  const problems: string[] = [];
  const answers = await pages.answers();
  const origins = new Map<string, StoredPage['origin']>();
  for await (const page of pages.read((problem) => problems.push(problem))) {
    const { at, title, name, revision, origin } = page;
    origins.set(name, origin);
    entries.push(...earlierEntries(page, answers).reverse());
    try {
      entries.push({ kind: 'page', at, title, ref: name, revision, text: await wordsOf(page) });
    } catch (error) {
      problems.push(`The page ${name} cannot be read: ${messageOf(error)}`);
    }
  }
  for (const answer of answers) {
    entries.push({
      kind: 'answer',
      at: Date.parse(answer.submittedAt) || 0,
      title: answer.title,
      ref: answer.page,
      text: answerText(answer, origins.get(answer.page)),
      images: answer.images,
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
