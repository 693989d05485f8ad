import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { listFolder } from '../../system/files/files';
import type { ConversationFiles } from './conversation-files';

/** Holds a conversation to its limits without measuring the folder for every write. */
export class ConversationQuota {
  private bytes = 0;
  private fileCount = 0;

  constructor(private readonly files: ConversationFiles) {}

  async measure(): Promise<void> {
    const folders = [this.files.root, this.files.answers, this.files.own('revisions')];
    const paths = await Promise.all(
      folders.map(async (each) => (await listFolder(each)).map((name) => join(each, name))),
    );
    const entries = await Promise.all(paths.flat().map((path) => lstat(path).catch(() => undefined)));
    const sizes = entries.flatMap((entry) => (entry?.isFile() ? entry.size : []));
    this.fileCount = sizes.length;
    this.bytes = sizes.reduce((sum, size) => sum + size, 0);
  }

  count(bytes: number): void {
    this.fileCount++;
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
    if (this.fileCount >= LIMITS.conversationFiles) return `${LIMITS.conversationFiles.toLocaleString('en')} files`;
    return this.bytes + bytes > LIMITS.conversationBytes ? formatBytes(LIMITS.conversationBytes) : undefined;
  }
}
