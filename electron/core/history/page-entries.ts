import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { parse } from 'node:path';
import { messageOf } from '@shared/errors';
import type { Entry } from '@shared/history';
import { LIMITS } from '@shared/limits';
import type { Answer, PageFormat } from '@shared/page';
import type { Source } from '../../agents/history-store';
import { newPassage } from '../../agents/history-store';
import { detectFormat, isImage } from '../../formats/formats';
import { readRegularFile } from '../../system/files/files';
import { decodePage, isMarkup } from '../../formats/page-text';
import type { PageFolder } from '../pages/page-folder';
import { isPageFile } from '../pages/page-names';

/** The names of a conversation's pages, with or without the app running. */
export function pageFilesOf({ root }: PageFolder): string[] {
  if (!existsSync(root)) return [];
  return readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isFile() && isPageFile(entry.name))
    .map(({ name }) => name);
}

export interface StoredPage {
  name: string;
  title: string;
  revision: number;
  at: number;
  format: PageFormat;
  bytes: Buffer;
}

export async function* readPages(folder: PageFolder, report: (problem: string) => void): AsyncGenerator<StoredPage> {
  const records = new Map((await folder.readRecords()).map(([name, record]) => [record.file, { name, ...record }]));
  for (const file of pageFilesOf(folder).sort()) {
    try {
      const path = folder.page(file);
      const bytes = await readRegularFile(path, LIMITS.pageBytes);
      // A page that was dropped in while the app was closed has no record yet.
      const { name = parse(file).name, title = name, revision = 1, publishedAt = '' } = records.get(file) ?? {};
      const at = Date.parse(publishedAt) || (await stat(path)).mtimeMs;
      yield { name, title, revision, at, format: records.get(file)?.format ?? detectFormat(bytes, file), bytes };
    } catch (error) {
      report(`A page cannot be read: ${messageOf(error)}`);
    }
  }
}

async function wordsOf({ format, bytes }: StoredPage): Promise<string> {
  if (isImage(format)) return '';
  const text = decodePage(bytes, format);
  if (!isMarkup(format)) return text.replace(/data:[\w/+.-]+;base64,[\w+/=]+/g, 'data:');
  return (await import('../../formats/visible-text')).visibleText(text);
}

function answerText({ action, fields, text, comments }: Answer): string {
  return [
    ...(action ? [`Pressed: ${action}`] : []),
    ...Object.entries(fields).map(([name, value]) => `${name}: ${[value].flat().join(', ')}`),
    ...comments.map((comment) => `On “${comment.quote}”: ${comment.text}`),
    ...(text ? [text] : []),
  ].join('\n');
}

/** A conversation's pages and answers, oldest first. */
export async function pageEntries(folder: PageFolder, report: (problem: string) => void): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const page of readPages(folder, report)) {
    entries.push({
      kind: 'page',
      at: page.at,
      title: page.title,
      ref: page.name,
      revision: page.revision,
      text: await wordsOf(page),
    });
  }
  for (const answer of await folder.readAnswers(await folder.answerIds())) {
    entries.push({
      kind: 'answer',
      at: Date.parse(answer.submittedAt) || 0,
      title: answer.title,
      ref: answer.page,
      text: answerText(answer),
    });
  }
  return entries.sort((a, b) => a.at - b.at);
}

/** Undefined for a conversation that has no folder. */
export function pageSource(folder: PageFolder): Source | undefined {
  if (!existsSync(folder.root)) return undefined;
  const paths = [folder.answers, folder.own('records'), ...pageFilesOf(folder).map((file) => folder.page(file))];
  return {
    stamp: createHash('sha1')
      .update(paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join())
      .digest('hex'),
    async *read() {
      const problems: string[] = [];
      const entries = await pageEntries(folder, (problem) => problems.push(problem));
      yield { ...newPassage(), entries, ending: { problems } };
    },
  };
}
