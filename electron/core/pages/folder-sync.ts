import { createHash } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import { parse } from 'node:path';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { cleanTitle } from '@shared/titles';
import { detectFormat, formatByEnding } from '../../formats/formats';
import { listFolder, readRegularFile } from '../../system/files/files';
import type { PageServices } from './conversation-pages';
import type { PageFolder, PageRecord } from './page-folder';
import { isPageFile } from './page-names';

/** What following a folder needs of the conversation's pages. */
export interface SyncedPages {
  records: ReadonlyMap<string, PageRecord>;
  nextNumber(): number;
  /** Counts a new file against the conversation's limits. */
  reserve(bytes: number): Promise<void>;
  save(name: string, record: PageRecord): Promise<void>;
  forget(name: string): void;
}

/** Undefined for a folder, or for nothing. */
export async function stampOf(path: string): Promise<string | undefined> {
  const entry = await lstat(path).catch(() => undefined);
  return entry && !entry.isDirectory() ? `${entry.size}:${Math.floor(entry.mtimeMs)}` : undefined;
}

export function digestOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('base64url');
}

/** Notices pages that are added, edited or removed by hand. */
export class FolderSync {
  private readonly refusedStamps = new Set<string>();

  constructor(
    private readonly folder: PageFolder,
    private readonly services: PageServices,
    private readonly pages: SyncedPages,
  ) {}

  /** Brings the records in line with one file, or with all. */
  async run(only?: string): Promise<void> {
    const known = new Map([...this.pages.records].map(([name, { file }]) => [file, name]));
    const files = only ? [only] : [...new Set([...known.keys(), ...(await listFolder(this.folder.root)).sort()])];
    for (const file of files) {
      if (!isPageFile(file)) continue;
      const name = known.get(file);
      const stamp = await stampOf(this.folder.page(file));
      if (stamp) await this.syncFile(file, name, stamp);
      else if (name) this.pages.forget(name);
    }
  }

  private async syncFile(file: string, knownAs: string | undefined, stamp: string): Promise<void> {
    const old = knownAs === undefined ? undefined : this.pages.records.get(knownAs);
    if (old?.stamp === stamp || this.refusedStamps.has(file + stamp)) return;
    try {
      const bytes = await readRegularFile(this.folder.page(file), LIMITS.pageBytes);
      // It is still being written.
      if (bytes.length === 0) return;
      const digest = digestOf(bytes);
      // Copying a folder changes its files' times and nothing else.
      if (knownAs && old?.digest === digest) return await this.pages.save(knownAs, { ...old, stamp });
      const format = detectFormat(bytes, file);
      const rendered = await this.services.renderer.render(bytes, format);
      const stem = formatByEnding(file) ? parse(file).name : file;
      if (!old) await this.pages.reserve(bytes.length);
      await this.pages.save(knownAs ?? (this.pages.records.has(stem) ? file : stem), {
        ...{ number: Number(/^\d{1,4}(?=-\D)/.exec(file)) || this.pages.nextNumber(), revision: 1 },
        ...old,
        ...{ publishedAt: new Date().toISOString(), unread: true, asks: rendered.hasForm, digest },
        title: (old?.requestId ? old.title : cleanTitle(rendered.title)) || cleanTitle(stem),
        ...{ file, format, stamp, warnings: rendered.warnings, scriptErrors: [] },
      });
    } catch (error) {
      this.refusedStamps.add(file + stamp);
      this.services.warn(`A file in a conversation's folder is not shown. ${messageOf(error)}`);
    }
  }
}
