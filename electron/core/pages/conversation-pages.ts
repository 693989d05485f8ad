import { readFile, rm } from 'node:fs/promises';
import { parse } from 'node:path';
import { formatBytes, LIMITS } from '@shared/limits';
import type { Answer, AnswerContent, PageFormat, PageSummary } from '@shared/page';
import { cleanTitle } from '@shared/titles';
import { endingOf, formatByEnding } from '../../formats/formats';
import { writeAtomically } from '../../system/files/atomic-file';
import { exists, listFolder, readRegularFile } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { readStored, writeStored } from '../../system/files/stored-file';
import { watchPath } from '../../system/files/watch';
import { TaskQueue } from '../../system/scheduling';
import { checkAnswerLimits } from './answer-limits';
import { ConversationAnswers } from './conversation-answers';
import { ConversationDrafts } from './conversation-drafts';
import { digestOf, FolderSync, stampOf } from './folder-sync';
import { FolderUsage } from './folder-usage';
import { awaitsAnswer, type PageFolder, type PageRecord, RECORD_FORMAT } from './page-folder';
import { pageName } from './page-names';
import type { PageRenderer } from './page-renderer';

export interface NewPage {
  bytes: Buffer;
  format: PageFormat;
  title?: string;
  /** A title of last resort. */
  source?: string;
  replace?: string;
  warnings: string[];
  requestId: string;
}

export interface PageServices {
  renderer: PageRenderer;
  warn(message: string): void;
}

/** One conversation's pages. It is the only writer of their folder. */
export class ConversationPages {
  readonly answers: ConversationAnswers;
  readonly drafts: ConversationDrafts;
  readonly records = new Map<string, PageRecord>();
  private readonly usage: FolderUsage;
  private readonly queue = new TaskQueue();
  private readonly sync: FolderSync;
  private lastNumber = 0;
  private isSealed = false;
  private stopWatching: (() => void) | undefined;

  constructor(
    readonly folder: PageFolder,
    private readonly services: PageServices,
    /** `isNew` comes once for each page or revision that is published. */
    private readonly onChange: (page: string, isNew?: boolean) => void,
  ) {
    this.answers = new ConversationAnswers(folder, onChange);
    this.drafts = new ConversationDrafts(folder, onChange);
    this.usage = new FolderUsage(folder);
    this.sync = new FolderSync(folder, services, {
      records: this.records,
      nextNumber: () => this.lastNumber + 1,
      reserve: (bytes) => this.usage.reserve(bytes),
      save: (name, record) => this.saveRecord(name, record),
      forget: (name) => this.records.delete(name) && onChange(name),
    });
  }

  async load(): Promise<void> {
    const { folder, services } = this;
    for (const file of await listFolder(folder.own('records'))) {
      const record =
        file.endsWith('.json') && (await readStored(folder.own('records', file), RECORD_FORMAT, services.warn));
      // With no stamp and no file, a crash cut its publishing short, and the request will come again.
      if (record && (record.stamp || (await exists(folder.page(record.file)))))
        this.index(file.slice(0, -'.json'.length), record);
    }
    await Promise.all([this.answers.load(services.warn), this.drafts.load(services.warn), this.usage.measure()]);
    this.stopWatching = watchPath(folder.root, (file) => this.queue.run(() => this.sync.run(file)).catch(logError));
    await this.queue.run(() => this.sync.run());
  }

  dispose(): void {
    this.stopWatching?.();
  }

  /** Takes no answer while `task` copies the pages elsewhere: it would be left behind. */
  async whileSealed(task: () => Promise<void>): Promise<void> {
    this.isSealed = true;
    await this.queue.run(task).finally(() => {
      this.isSealed = false;
    });
  }

  list(): PageSummary[] {
    const inOrder = [...this.records].sort(([, a], [, b]) => a.number - b.number);
    return inOrder.flatMap(([name]) => this.summary(name) ?? []);
  }

  summary(name: string): PageSummary | undefined {
    const record = this.records.get(name);
    return record && this.folder.summarise(name, record, this.answers.to(name), this.drafts.hasUnsent(name));
  }

  /** The pages whose form has no answer yet. */
  unanswered(): [name: string, record: PageRecord][] {
    return [...this.records].filter(([name, record]) => awaitsAnswer(record, this.answers.to(name)));
  }

  record(name: string): PageRecord {
    const record = this.records.get(name);
    if (!record) throw new Error(`This conversation has no page "${name}". \`webpane list\` shows its pages.`);
    return record;
  }

  async read(name: string, revision: number): Promise<{ bytes: Buffer; format: PageFormat; path: string }> {
    const record = this.record(name);
    let [path, format] = [this.folder.page(record.file), record.format];
    if (revision !== record.revision) {
      const kept = await this.folder.revisionFiles(name);
      const file = kept.find((each) => parse(each).name === `${name}.r${revision}`);
      if (!file) throw new Error(`Revision ${revision} of this page is not stored.`);
      [path, format] = [this.folder.own('revisions', file), formatByEnding(file) ?? format];
    }
    return { bytes: await readRegularFile(path, LIMITS.pageBytes), format, path };
  }

  /** Gives the page's name. */
  publish(page: NewPage): Promise<string> {
    return this.queue.run(async () => {
      const { bytes, format, requestId } = page;
      for (const [name, record] of this.records) if (record.requestId === requestId) return name;
      if (bytes.length > LIMITS.pageBytes) {
        throw new Error(
          `The page is ${formatBytes(bytes.length)}, over the limit of ${formatBytes(LIMITS.pageBytes)}.`,
        );
      }
      const replaced = page.replace === undefined ? undefined : this.find(page.replace);
      const old = replaced === undefined ? undefined : this.record(replaced);
      await this.usage.reserve(bytes.length);
      const rendered = await this.services.renderer.render(bytes, format);
      const title = [page.title, rendered.title, old?.title, page.source].map(cleanTitle).find(Boolean) ?? 'Page';
      const number = old?.number ?? this.lastNumber + 1;
      const name = replaced ?? pageName(number, title);

      if (old) await this.keepRevision(name, old);
      const record = {
        ...{ file: name + endingOf(format), format, number, title, requestId, stamp: '' },
        ...{ revision: (old?.revision ?? 0) + 1, publishedAt: new Date().toISOString(), unread: true },
        ...{ asks: rendered.hasForm, warnings: [...page.warnings, ...rendered.warnings], scriptErrors: [] },
      };
      await this.store(name, record, bytes);
      if (old && old.file !== record.file) await rm(this.folder.page(old.file), { force: true });
      this.onChange(name, true);
      return name;
    });
  }

  /** Adds a page as another conversation has it, and gives its name here. */
  adopt(wanted: string, record: PageRecord, bytes: Buffer): Promise<string> {
    return this.queue.run(async () => {
      for (const [name, own] of this.records) {
        if (own.publishedAt === record.publishedAt && own.title === record.title) return name;
      }
      const isTaken = this.records.has(wanted) || record.number <= this.lastNumber;
      const number = isTaken ? this.lastNumber + 1 : record.number;
      const name = isTaken ? pageName(number, record.title) : wanted;
      this.usage.count(bytes.length);
      await this.store(name, { ...record, number, file: name + endingOf(record.format) }, bytes);
      return name;
    });
  }

  amend(name: string, change: (record: PageRecord) => Partial<PageRecord>): Promise<void> {
    return this.queue.run(async () => {
      const record = this.records.get(name);
      if (record) await this.saveRecord(name, { ...record, ...change(record) });
    });
  }

  /** Its answers stay, since the agent may not have them yet, and so does its record, which keeps its number taken. */
  remove(name: string, trash: (path: string) => Promise<void>): Promise<void> {
    return this.queue.run(async () => {
      await trash(this.folder.page(this.record(name).file));
      this.records.delete(name);
      this.onChange(name);
      for (const file of await this.folder.revisionFiles(name)) await trash(this.folder.own('revisions', file));
    });
  }

  answer(name: string, revision: number, content: AnswerContent): Promise<Answer> {
    return this.queue.run(async () => {
      if (this.isSealed) throw new Error('This page is just moving to its conversation. Send it again.');
      const { title, revision: latest } = this.record(name);
      if (revision < 1 || revision > latest) throw new Error(`This page has no revision ${revision}.`);
      const now = new Date();
      const id = `${name}-${now.getTime()}`;
      const answer: Answer = {
        version: 1,
        id,
        page: name,
        revision,
        title,
        submittedAt: now.toISOString(),
        ...content,
      };
      checkAnswerLimits(answer, this.answers.to(name));
      await this.usage.reserve(Buffer.byteLength(JSON.stringify(answer)));
      await this.answers.add(answer);
      return answer;
    });
  }

  /** By its name, its file's name, or its number. */
  private find(page: string): string {
    if (this.records.has(page)) return page;
    const match = [...this.records].find(([, { file, number }]) => file === page || number === Number(page));
    return match?.[0] ?? page;
  }

  private async keepRevision(name: string, { file, format, revision }: PageRecord): Promise<void> {
    const path = this.folder.own('revisions', `${name}.r${revision}${endingOf(format)}`);
    // It is there already if a crash interrupted this replacement, and the page's file may by now be the new one.
    if (!(await exists(path))) await writeAtomically(path, await readFile(this.folder.page(file)));
  }

  private async store(name: string, given: PageRecord, bytes: Buffer): Promise<void> {
    const record = { ...given, stamp: '', digest: digestOf(bytes) };
    const path = this.folder.page(record.file);
    // A new page's record goes first: without its file it is ignored, while a file alone would pass for a hand's work.
    if (!this.records.has(name)) await writeStored(this.folder.own('records', `${name}.json`), RECORD_FORMAT, record);
    await writeAtomically(path, bytes);
    await this.saveRecord(name, { ...record, stamp: (await stampOf(path)) ?? '' });
  }

  private async saveRecord(name: string, record: PageRecord): Promise<void> {
    await writeStored(this.folder.own('records', `${name}.json`), RECORD_FORMAT, record);
    this.index(name, record);
    this.onChange(name);
  }

  private index(name: string, record: PageRecord): void {
    this.records.set(name, record);
    this.lastNumber = Math.max(this.lastNumber, record.number);
  }
}
