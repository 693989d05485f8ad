import { rm } from 'node:fs/promises';
import { Id } from '@shared/ids';
import type { ConversationRef } from '@shared/page';
import { cleanTitle } from '@shared/titles';
import { writeAtomically } from '../../system/files/atomic-file';
import { listFolder, readOrEmpty } from '../../system/files/files';
import type { Home } from '../../system/home/home';

/** The names that the user has given conversations by naming their tabs. Each is a file of plain text. */
export class Names {
  constructor(private readonly home: Home) {}

  async get(conversation: ConversationRef): Promise<string | undefined> {
    return cleanTitle(await readOrEmpty(this.pathOf(conversation))) || undefined;
  }

  /** The ids that have a name, so that a listing need not try a file for each conversation. */
  async namedIds(agent: string): Promise<Set<string>> {
    return new Set(await listFolder(this.home.path('names', Id.parse(agent))).catch(() => []));
  }

  async set(conversation: ConversationRef, name: string | undefined): Promise<void> {
    const path = this.pathOf(conversation);
    await (name ? writeAtomically(path, `${name}\n`) : rm(path, { force: true }));
  }

  async setIfUnnamed(conversation: ConversationRef, name: string | undefined): Promise<void> {
    if (name && !(await this.get(conversation))) await this.set(conversation, name);
  }

  private pathOf({ agent, id }: ConversationRef): string {
    return this.home.path('names', Id.parse(agent), Id.parse(id));
  }
}
