import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LogPiece } from '@shared/check';
import { codeOf, Refusal } from '@shared/errors';
import { DAY_MS, LIMITS } from '@shared/limits';
import { listFolder, readOrEmpty } from '../../system/files/files';
import { uniqueName } from '../../system/files/unique-name';
import { readLogPiece } from './log-file';

/** The logs of checks, by id. */
export class Logs {
  /** Those that may still grow. */
  readonly live = new Set<string>();

  constructor(private readonly folder: string) {}

  newId(): string {
    return uniqueName(16);
  }

  pathOf(id: string): string {
    return join(this.folder, `${id}.log`);
  }

  async prepare(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
  }

  async readPiece(id: string, from: number): Promise<LogPiece> {
    // Asked first, so that a log that ends during the read is read once more.
    const isLive = this.live.has(id);
    try {
      return { ...(await readLogPiece(this.pathOf(id), from)), isLive };
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
      if (isLive) return { bytes: new Uint8Array(), next: from, hasMore: false, isLive };
      throw new Refusal('No log of this check is kept.');
    }
  }

  keepExcerpt(id: string, text: string): Promise<void> {
    return writeFile(this.excerptPathOf(id), text, { mode: 0o600 });
  }

  /** The part of a failure's log that matters. */
  readExcerpt(id: string): Promise<string> {
    return readOrEmpty(this.excerptPathOf(id));
  }

  async remove(id: string): Promise<void> {
    await Promise.all([this.pathOf(id), this.excerptPathOf(id)].map((path) => rm(path, { force: true })));
  }

  /** Removes the old logs that are not among `kept`. */
  async sweep(kept: Set<string>): Promise<void> {
    for (const name of await listFolder(this.folder)) {
      const [id = '', path] = [name.split('.')[0], join(this.folder, name)];
      const { mtimeMs = Date.now() } = (await stat(path).catch(() => undefined)) ?? {};
      if (!kept.has(id) && Date.now() - mtimeMs > LIMITS.keptDays * DAY_MS) await rm(path, { force: true });
    }
  }

  private excerptPathOf(id: string): string {
    return join(this.folder, `${id}.txt`);
  }
}
