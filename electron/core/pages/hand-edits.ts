import { join, parse } from 'node:path';
import { codeOf, messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { PageFormat } from '@shared/page-format';
import { cleanTitle } from '@shared/titles';
import pLimit from 'p-limit';
import { detectFormat, formatByEnding } from '../../formats/formats';
import { exists, listFolder, readRegularFile } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { watchPath } from '../../system/files/watch';
import type { ConversationFiles } from './conversation-files';
import type { ConversationQuota } from './conversation-quota';
import { firstScreenOf, inspectWhole } from './first-screen';
import { isPageFile, numberIn } from './page-names';
import { digestOf, type PageRecords, stampOf } from './page-records';
import type { PageRenderer } from './page-renderer';

const FILES_AT_ONCE = 2;

interface Parts {
  files: ConversationFiles;
  records: PageRecords;
  quota: ConversationQuota;
  renderer: PageRenderer;
  warn(message: string): void;
  /** Runs a task in turn with the conversation's other writes. */
  inQueue<T>(task: () => Promise<T>): Promise<T>;
  /** Reads the records, answers and drafts again. */
  reload(): Promise<void>;
}

/** Notices pages that are added, edited, removed or brought back by hand. */
export class HandEdits {
  /** Each file and stamp that is being read, or was refused. */
  private readonly tried = new Set<string>();
  private readonly readings = new Set<Promise<void>>();
  private readonly slots = pLimit(FILES_AT_ONCE);
  private stopWatching: (() => void) | undefined;

  constructor(private readonly parts: Parts) {}

  /** Does not wait for files to be rendered, which may take long. */
  async start(): Promise<void> {
    const { files, inQueue } = this.parts;
    await inQueue(() => this.look());
    this.stopWatching = watchPath(files.root, (file) => void inQueue(() => this.look(file)).catch(logError));
  }

  stop(): void {
    this.stopWatching?.();
    this.stopWatching = undefined;
  }

  /** Resolves once every file that is there now has been read. */
  async catchUp(): Promise<void> {
    await this.parts.inQueue(() => this.look());
    await Promise.all(this.readings);
  }

  private async look(only?: string): Promise<void> {
    const { files, records } = this.parts;
    const names = new Map([...records.all].map(([name, { file }]) => [file, name]));
    const changed = only ? [only] : [...new Set([...names.keys(), ...(await listFolder(files.root)).sort()])];
    for (const file of changed.filter(isPageFile)) {
      const name = names.get(file) ?? (await this.findRecordOf(file));
      const stamp = await stampOf(files.page(file));
      if (name && (!stamp || stamp === records.all.get(name)?.stamp)) records.setPresent(name, stamp !== undefined);
      else if (stamp && !this.tried.has(`${file} ${stamp}`)) this.startReading(file, stamp, name);
    }
  }

  /** A file may have come with its record, as in a restore. Taken for a new page, it would lose its title and answers. */
  private async findRecordOf(file: string): Promise<string | undefined> {
    const { files, records, reload } = this.parts;
    const isUnknown = (name: string): boolean => !records.all.has(name) && !records.isFromNewerRecto(name);
    for (const name of [parse(file).name, file].filter(isUnknown))
      if (await exists(join(files.own('records'), `${name}.json`))) await reload();
    return records.findName((record) => record.file === file);
  }

  private startReading(file: string, stamp: string, knownAs: string | undefined): void {
    const { records, warn } = this.parts;
    const stem = formatByEnding(file) ? parse(file).name : file;
    const name = knownAs ?? (records.isPresent(stem) ? file : stem);
    // An empty one is still being written.
    if (records.isFromNewerRecto(name) || stamp.startsWith('0:')) return;
    // Now, so that files get their numbers in the order of their names, whichever is rendered first.
    const number = records.all.get(name)?.number ?? records.claimNumber(numberIn(file) || undefined);
    this.tried.add(`${file} ${stamp}`);
    const reading = this.slots(() => this.read({ file, stamp, name, stem, number }))
      .then(
        () => void this.tried.delete(`${file} ${stamp}`),
        (error: unknown) => {
          // An error with a code is the system's, and may pass.
          if (codeOf(error)) this.tried.delete(`${file} ${stamp}`);
          warn(`A file in a conversation's folder is not shown. ${messageOf(error)}`);
        },
      )
      .finally(() => {
        records.releaseNumber(number);
        this.readings.delete(reading);
      });
    this.readings.add(reading);
  }

  private async read(found: {
    file: string;
    stamp: string;
    name: string;
    stem: string;
    number: number;
  }): Promise<void> {
    const { files, records, quota, renderer, inQueue } = this.parts;
    const { file, stamp, stem, number } = found;
    const isAsFound = async (): Promise<boolean> => (await stampOf(files.page(file))) === stamp;
    const bytes = await readRegularFile(files.page(file), LIMITS.pageBytes).catch(async (error: unknown) => {
      if (await isAsFound()) throw error;
    });
    if (!bytes) return;
    const digest = digestOf(bytes);
    const known = records.all.get(found.name);
    // Copying or syncing a folder changes its files' times and nothing else.
    const format = known?.digest === digest ? undefined : detectFormat(bytes, file);
    const rendered = format && (await renderer.render(firstScreenOf(bytes, format) ?? bytes, format));

    await inQueue(async () => {
      // Another file with the same stem may have taken the name meanwhile.
      const isTaken = records.isPresent(found.name) && records.all.get(found.name)?.file !== file;
      const name = isTaken ? file : found.name;
      const old = records.all.get(name);
      if (old?.stamp === stamp && records.isPresent(name)) return;
      if (!(await isAsFound())) return;
      if (old?.digest === digest) return records.save(name, { ...old, file, stamp }, true);
      if (!format || !rendered) return;
      if (!old) await quota.reserve(bytes.length);
      const title = (old?.requestId ? old.title : cleanTitle(rendered.title)) || cleanTitle(stem);
      const publishedAt = new Date().toISOString();
      const content = { file, format, stamp, digest, title, asks: rendered.hasForm, warnings: rendered.warnings };
      await records.save(
        name,
        { number, revision: 1, ...old, ...content, publishedAt, unread: true, scriptErrors: [] },
        true,
      );
    });
    if (format && firstScreenOf(bytes, format)) await this.inspectRest(file, stamp, bytes, format);
  }

  private async inspectRest(file: string, stamp: string, bytes: Buffer, format: PageFormat): Promise<void> {
    const { records, renderer, inQueue } = this.parts;
    const { hasForm, warnings } = await inspectWhole(renderer, bytes, format);
    await inQueue(async () => {
      const name = records.findName((record) => record.file === file && record.stamp === stamp);
      const record = name && records.isPresent(name) && records.all.get(name);
      if (record) await records.save(name, { ...record, asks: hasForm, warnings });
    });
  }
}
