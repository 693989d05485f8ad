import { existsSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { isId } from '@shared/ids';
import type { Description, Family, HistoryStore, StoredConversation, StoreFile } from './history-store';
import { Glance } from './jsonl-glance';
import { jsonlTranscript, type LineFormat } from './jsonl-transcript';
import { checkBelonging, filesUnder, restoreFiles } from './store-files';

export interface TranscriptFile {
  id: string;
  path: string;
  /** The file or folder that holds all of the conversation. */
  top: string;
}

/** A store in which each conversation has one JSON-lines file, and no other conversation depends on that. */
export abstract class FileHistory<State> implements HistoryStore {
  abstract readonly keptElsewhere: string;

  constructor(protected readonly root: string) {}

  async scan(): Promise<StoredConversation[]> {
    return (await this.transcripts()).flatMap((file) => {
      const { id, path } = file;
      const entry = isId(id) && existsSync(path) && statSync(path);
      if (!entry) return [];
      const describe = async (): Promise<Description | undefined> => {
        const glance = await Glance.at(path, entry.size);
        const own = await this.describe(glance, file);
        return own && { updatedAt: glance.lastTime, problems: glance.problems, ...own };
      };
      const stamp = `${path} ${entry.size} ${entry.ctimeMs}`;
      return { id, stamp, updatedAt: entry.mtimeMs, describe, ...jsonlTranscript([path], this.linesOf(id)) };
    });
  }

  async files(family: Family): Promise<StoreFile[]> {
    return filesUnder(this.root, await this.topsOf(family));
  }

  abstract obstacle(family: Family): Promise<string | undefined>;

  async remove(family: Family): Promise<void> {
    for (const top of await this.topsOf(family)) await rm(top, { recursive: true, force: true });
  }

  async restore({ ids: [id] }: Family, files: StoreFile[]): Promise<void> {
    checkBelonging(files, (name) => this.belongs(name, id));
    await restoreFiles(this.root, files);
  }

  protected abstract transcripts(): Promise<TranscriptFile[]>;
  protected abstract linesOf(id: string): LineFormat<State>;
  protected abstract describe(glance: Glance, file: TranscriptFile): Promise<Description | undefined>;
  /** Whether a file of this name, from the store's root, can be that conversation's. */
  protected abstract belongs(name: string, id: string): boolean;

  private async topsOf({ ids }: Family): Promise<string[]> {
    return (await this.transcripts()).filter(({ id }) => id === ids[0]).map(({ top }) => top);
  }
}
