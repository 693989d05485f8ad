import { rm } from 'node:fs/promises';
import { Draft } from '@shared/page';
import { readStoredFolder, writeStored } from '../../system/files/stored-file';
import { TaskQueue } from '../../system/scheduling';
import { type ConversationFiles, DRAFT_FORMAT } from './conversation-files';

function isUnsent({ fields, text, comments, images }: Draft): boolean {
  return Object.keys(fields).length > 0 || text !== '' || comments.length > 0 || images.length > 0;
}

/** What the user has entered on one conversation's pages and not yet sent. */
export class ConversationDrafts {
  private readonly drafts = new Map<string, Draft>();
  private readonly unwritten = new Set<string>();
  /** Pages whose draft a newer Recto wrote, which we must not write over. */
  private newer = new Set<string>();
  private readonly writes = new TaskQueue();

  constructor(
    private readonly files: ConversationFiles,
    private readonly onChange: (page: string) => void,
  ) {}

  async load(warn: (message: string) => void): Promise<void> {
    const { values, newer } = await readStoredFolder(this.files.own('drafts'), DRAFT_FORMAT, warn);
    for (const [page, draft] of values) if (!this.drafts.has(page)) this.drafts.set(page, draft);
    this.newer = newer;
  }

  get(page: string): Draft {
    return this.drafts.get(page) ?? Draft.parse({});
  }

  hasUnsent(page: string): boolean {
    const draft = this.drafts.get(page);
    return draft !== undefined && isUnsent(draft);
  }

  /** Resolves once this draft, or a later one, is on disk. */
  save(page: string, draft: Draft): Promise<void> {
    const hadUnsent = this.hasUnsent(page);
    this.drafts.set(page, draft);
    if (hadUnsent !== this.hasUnsent(page)) this.onChange(page);
    this.unwritten.add(page);
    return this.writes.run(async () => {
      if (!this.unwritten.delete(page)) return;
      const latest = this.get(page);
      const path = this.files.own('drafts', `${page}.json`);
      if (this.newer.has(page)) throw new Error(`${path} is from a newer Recto, so this draft cannot be kept.`);
      try {
        await (isUnsent(latest) || latest.scrollY || latest.sent
          ? writeStored(path, DRAFT_FORMAT, latest)
          : rm(path, { force: true }));
      } catch (error) {
        this.unwritten.add(page);
        throw error;
      }
    });
  }

  settled(): Promise<void> {
    return this.writes.run(async () => {});
  }
}
