import { createHash } from 'node:crypto';
import { lstat, readFile, rm } from 'node:fs/promises';
import { endingOf } from '../../formats/formats';
import { writeAtomically } from '../../system/files/atomic-file';
import { exists, listFolder } from '../../system/files/files';
import { readStoredFolder, writeStored } from '../../system/files/stored-file';
import { type ConversationFiles, type PageRecord, RECORD_FORMAT } from './conversation-files';
import { numberIn } from './page-names';

/** For a file that was removed as soon as it was written. With no stamp it would count as never stored, and lose its revisions. */
const ALREADY_GONE = 'gone';

/** Undefined for a folder, or for nothing. */
export async function stampOf(path: string): Promise<string | undefined> {
  const entry = await lstat(path).catch(() => undefined);
  return entry && !entry.isDirectory() ? `${entry.size}:${Math.floor(entry.mtimeMs)}` : undefined;
}

export function digestOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('base64url');
}

/**
 * The records of one conversation's pages, and the writing of their files. A record outlives its file, so a page that
 * is moved away and back keeps its title, revisions and answers.
 */
export class PageRecords {
  private readonly records = new Map<string, PageRecord>();
  private readonly absent = new Set<string>();
  private newer = new Set<string>();
  private lastNumber = 0;

  constructor(
    private readonly files: ConversationFiles,
    private readonly onChange: (page: string) => void,
  ) {}

  async load(warn: (message: string) => void): Promise<void> {
    const { values, newer } = await readStoredFolder(this.files.own('records'), RECORD_FORMAT, warn);
    const present = new Set(await listFolder(this.files.root));
    for (const [name, record] of values) this.index(name, record, present.has(record.file));
    for (const name of newer) this.claimNumber(numberIn(name));
    this.newer = newer;
  }

  get all(): ReadonlyMap<string, PageRecord> {
    return this.records;
  }

  /** The pages whose file exists, in the order of their numbers. */
  get present(): [name: string, record: PageRecord][] {
    return [...this.records].filter(([name]) => !this.absent.has(name)).sort(([, a], [, b]) => a.number - b.number);
  }

  isPresent(name: string): boolean {
    return this.records.has(name) && !this.absent.has(name);
  }

  /** Such a page is left alone, since we would write over its record. */
  isFromNewerRecto(name: string): boolean {
    return this.newer.has(name);
  }

  findName(test: (record: PageRecord, name: string) => boolean): string | undefined {
    for (const [name, record] of this.records) if (test(record, name)) return name;
    return undefined;
  }

  /** Takes this number, or else the next. */
  claimNumber(wanted: number = this.lastNumber + 1): number {
    this.lastNumber = Math.max(this.lastNumber, wanted);
    return wanted;
  }

  isNumberFree(number: number): boolean {
    return number > this.lastNumber;
  }

  /** So that a page that was refused leaves no gap. */
  releaseNumber(number: number): void {
    if (number === this.lastNumber && !this.findName((record) => record.number === number)) this.lastNumber--;
  }

  setPresent(name: string, isPresent: boolean): void {
    const record = this.records.get(name);
    if (!record || isPresent === this.isPresent(name)) return;
    this.index(name, record, isPresent);
    this.onChange(name);
  }

  async save(name: string, record: PageRecord, isPresent: boolean = this.isPresent(name)): Promise<void> {
    await writeStored(this.files.own('records', `${name}.json`), RECORD_FORMAT, record);
    this.index(name, record, isPresent);
    if (isPresent) this.onChange(name);
  }

  /** Writes a page or its next revision. It can be repeated after a failure at any point. */
  async store(name: string, given: Omit<PageRecord, 'stamp'>, bytes: Buffer): Promise<void> {
    const record = { ...given, stamp: '', digest: digestOf(bytes) } as PageRecord;
    const path = this.files.page(record.file);
    const old = this.records.get(name);
    if (old && old.revision < record.revision)
      record.earlierTimes = { ...old.earlierTimes, [old.revision]: old.publishedAt };
    // A new page's record goes first: a file alone would pass for one that was put there by hand.
    if (!old) await this.save(name, record, false);
    else if (old.revision < record.revision) await this.keepRevision(name, old);
    await writeAtomically(path, bytes);
    await this.save(name, { ...record, stamp: (await stampOf(path)) ?? ALREADY_GONE }, true);
    if (old && old.file !== record.file) await rm(this.files.page(old.file), { force: true });
  }

  private async keepRevision(name: string, { file, format, revision }: PageRecord): Promise<void> {
    const path = this.files.own('revisions', `${name}.r${revision}${endingOf(format)}`);
    // The copy is there already if a crash interrupted this replacement, and the page's file may by now be the new one.
    if (!(await exists(path))) await writeAtomically(path, await readFile(this.files.page(file)));
  }

  private index(name: string, record: PageRecord, isPresent: boolean): void {
    this.records.set(name, record);
    this.claimNumber(record.number);
    if (isPresent) this.absent.delete(name);
    else this.absent.add(name);
  }
}
