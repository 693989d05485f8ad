import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { parse } from 'node:path';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { Answer } from '@shared/page';
import { detectFormat, formatByEnding } from '../../formats/formats';
import { readRegularFile } from '../../system/files/files';
import type { PageContent, StoredPage, StoredPages } from '../history/stored-pages';
import type { ConversationFiles } from '../pages/conversation-files';
import { isPageFile } from '../pages/page-names';

/** Gives History a conversation's pages and answers, straight from their files. */
export class PagesOnDisk implements StoredPages {
  constructor(private readonly files: ConversationFiles) {}

  get folder(): string {
    return this.files.root;
  }

  count(): number {
    return this.fileNames().length;
  }

  stamp(): string | undefined {
    if (!existsSync(this.folder)) return undefined;
    const { files } = this;
    const paths = [files.answers, files.own('records'), ...this.fileNames().map((file) => files.page(file))];
    return createHash('sha1')
      .update(paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join())
      .digest('hex');
  }

  async *read(report: (problem: string) => void): AsyncGenerator<StoredPage> {
    const named = await this.files.readRecords();
    const records = new Map(named.map(([name, record]) => [record.file, { ...record, name }]));
    for (const file of this.fileNames().sort()) {
      try {
        const path = this.files.page(file);
        const bytes = await readRegularFile(path, LIMITS.pageBytes);
        // A page that was dropped in while the app was closed has no record yet.
        const {
          name = parse(file).name,
          title = name,
          revision = 1,
          publishedAt = '',
          origin,
        } = records.get(file) ?? {};
        const at = Date.parse(publishedAt) || (await stat(path)).mtimeMs;
        const format = records.get(file)?.format ?? detectFormat(bytes, file);
        const earlier = revision > 1 ? await this.revisionsOf(name, records.get(file)?.earlierTimes) : [];
        yield {
          name,
          title,
          revision,
          at,
          origin,
          format,
          bytes,
          earlier: earlier.filter((each) => each.revision < revision),
        };
      } catch (error) {
        report(`A page cannot be read: ${messageOf(error)}`);
      }
    }
  }

  async answers(): Promise<Answer[]> {
    return this.files.readAnswers(await this.files.answerIds());
  }

  image(path: string): Promise<Buffer> {
    return this.files.images.read(path);
  }

  private async revisionsOf(name: string, times: Record<string, string> = {}): Promise<StoredPage['earlier']> {
    const revisions = (await this.files.revisionFiles(name)).map((file) => {
      const revision = Number(parse(file).name.slice(`${name}.r`.length));
      const read = async (): Promise<PageContent> => ({
        bytes: await readRegularFile(this.files.own('revisions', file), LIMITS.pageBytes),
        format: formatByEnding(file) ?? 'text',
      });
      return { revision, at: Date.parse(times[revision] ?? '') || undefined, read };
    });
    return revisions.sort((a, b) => a.revision - b.revision);
  }

  private fileNames(): string[] {
    if (!existsSync(this.folder)) return [];
    return readdirSync(this.folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && isPageFile(entry.name))
      .map(({ name }) => name);
  }
}
