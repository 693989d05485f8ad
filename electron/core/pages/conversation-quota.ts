import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { listFolder } from '../../system/files/files';
import type { PageFolder } from './page-folder';

/** Holds a conversation to its limits without measuring the folder for every write. */
export class ConversationQuota {
  private bytes = 0;
  private files = 0;

  constructor(private readonly folder: PageFolder) {}

  async measure(): Promise<void> {
    const folders = [this.folder.root, this.folder.answers, this.folder.own('revisions')];
    const paths = await Promise.all(
      folders.map(async (each) => (await listFolder(each)).map((name) => join(each, name))),
    );
    const entries = await Promise.all(paths.flat().map((path) => lstat(path).catch(() => undefined)));
    const sizes = entries.flatMap((entry) => (entry?.isFile() ? entry.size : []));
    this.files = sizes.length;
    this.bytes = sizes.reduce((sum, size) => sum + size, 0);
  }

  count(bytes: number): void {
    this.files++;
    this.bytes += bytes;
  }

  /** Counts one more file, or throws a refusal that names the limit. */
  async reserve(bytes: number): Promise<void> {
    // The count only grows, so look again before refusing.
    if (this.exceeded(bytes)) await this.measure();
    const limit = this.exceeded(bytes);
    if (limit)
      throw new Refusal(
        `This conversation's pages and answers would pass the limit of ${limit}. Remove some pages first.`,
      );
    this.count(bytes);
  }

  private exceeded(bytes: number): string | undefined {
    if (this.files >= LIMITS.conversationFiles) return `${LIMITS.conversationFiles.toLocaleString('en')} files`;
    return this.bytes + bytes > LIMITS.conversationBytes ? formatBytes(LIMITS.conversationBytes) : undefined;
  }
}
