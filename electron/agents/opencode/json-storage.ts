import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Id, isId } from '@shared/ids';
import { z } from 'zod';
import { listFolder } from '../../system/files/files';
import { parseLine } from '../../system/files/lines';
import type { StoredConversation } from '../history-store';
import { lenient } from '../reported-values';
import type { RawMessage } from './transcript';
import { messageTranscript, modelOfMessage, titleOf } from './transcript';

const SessionFile = z.object({
  parentID: lenient(Id),
  title: z.string(),
  version: lenient(z.string()),
  directory: lenient(z.string()),
  time: z.object({ created: z.number(), updated: z.number() }),
});

function jsonFilesIn(folder: string): string[] {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(folder, name));
}

/** The folder in which OpenCode before SQLite kept a file for each session, message and part. */
export class JsonStorage {
  private readonly root: string;

  constructor(dataFolder: string) {
    this.root = join(dataFolder, 'storage');
  }

  async conversations(): Promise<StoredConversation[]> {
    return (await this.sessionFiles()).flatMap((path) => {
      const id = basename(path, '.json');
      if (!isId(id)) return [];
      let session: z.infer<typeof SessionFile> | undefined;
      try {
        session = SessionFile.parse(parseLine(readFileSync(path)));
      } catch {
        // Reported below, as this conversation's own problem.
      }
      const times = [path, join(this.root, 'message', id)].map(
        (each) => statSync(each, { throwIfNoEntry: false })?.mtimeMs ?? 0,
      );
      return {
        id,
        parentId: session?.parentID,
        stamp: times.join(' '),
        updatedAt: session?.time.updated ?? Math.max(...times),
        describe: async () => {
          if (!session) throw new Error(`${path} is damaged.`);
          const latest = this.messageFiles(id).at(-1);
          return {
            title: titleOf(session.title, () => this.messages(id)),
            dir: session.directory,
            startedAt: session.time.created,
            model: latest && modelOfMessage(readFileSync(latest, 'utf8')),
          };
        },
        ...messageTranscript((ids) => this.messages(id, ids), session?.version),
      };
    });
  }

  /** The session's own file comes last, so that a restore that fails halfway shows no broken conversation. */
  async pathsOf(id: string): Promise<string[]> {
    return [
      ...this.messageFiles(id).map((message) => this.partFolder(message)),
      join(this.root, 'message', id),
      ...['session_diff', 'todo'].map((folder) => join(this.root, folder, `${id}.json`)),
      ...(await this.sessionFiles()).filter((path) => basename(path) === `${id}.json`),
    ].filter(existsSync);
  }

  private *messages(sessionId: string, names?: string[]): Generator<RawMessage> {
    for (const path of names?.map((name) => join(this.root, 'message', sessionId, name)) ??
      this.messageFiles(sessionId)) {
      yield {
        id: basename(path),
        info: readFileSync(path, 'utf8'),
        parts: jsonFilesIn(this.partFolder(path)).map((part) => readFileSync(part, 'utf8')),
      };
    }
  }

  private async sessionFiles(): Promise<string[]> {
    return (await listFolder(join(this.root, 'session'))).flatMap((project) =>
      jsonFilesIn(join(this.root, 'session', project)),
    );
  }

  private messageFiles(id: string): string[] {
    return jsonFilesIn(join(this.root, 'message', id));
  }

  private partFolder(messageFile: string): string {
    return join(this.root, 'part', basename(messageFile, '.json'));
  }
}
