import { EventEmitter } from 'node:events';
import { readFile, rm } from 'node:fs/promises';
import { type ConversationRef, conversationKey, type PageSummary } from '@shared/page';
import { writeAtomically } from '../../system/files/atomic-file';
import { exists } from '../../system/files/files';
import type { Home } from '../../system/home/home';
import { ConversationPages, type PageServices } from './conversation-pages';
import { PageFolder } from './page-folder';

/** The pages of every conversation that is in use. */
export class PageStore extends EventEmitter<{
  change: [pages: ConversationPages, name: string];
  published: [ConversationRef, PageSummary];
}> {
  private readonly opening = new Map<string, Promise<ConversationPages>>();
  private readonly opened = new Map<string, ConversationPages>();

  constructor(
    private readonly home: Home,
    private readonly services: PageServices,
  ) {
    super();
  }

  open(conversation: ConversationRef): Promise<ConversationPages> {
    const key = conversationKey(conversation);
    let opening = this.opening.get(key);
    if (!opening) {
      const folder = new PageFolder(this.home, conversation);
      const pages: ConversationPages = new ConversationPages(folder, this.services, (name, isNew) => {
        this.emit('change', pages, name);
        const page = isNew && pages.summary(name);
        if (page) this.emit('published', conversation, page);
      });
      opening = pages.load().then(() => {
        this.opened.set(key, pages);
        return pages;
      });
      this.opening.set(key, opening);
    }
    return opening;
  }

  ifOpen(conversation: ConversationRef): ConversationPages | undefined {
    return this.opened.get(conversationKey(conversation));
  }

  /** Stops watching a conversation that no tab shows any more. */
  release(conversation: ConversationRef): void {
    const key = conversationKey(conversation);
    this.opened.get(key)?.dispose();
    if (this.opened.delete(key)) this.opening.delete(key);
  }

  async settled(): Promise<void> {
    await Promise.all([...this.opened.values()].map((pages) => pages.drafts.settled()));
  }

  /** Moves what was published before the conversation's id was known. It can be repeated after a crash. */
  async move(from: ConversationRef, to: ConversationRef): Promise<void> {
    const { root } = new PageFolder(this.home, from);
    if (!(await exists(root))) return;
    const source = await this.open(from);
    await source.whileSealed(async () => {
      await copyPages(source, await this.open(to), 'all');
      await rm(root, { recursive: true });
      source.records.clear();
      this.release(from);
    });
  }

  /** Gives a fork its parent's pages and delivered answers. Drafts and pending answers stay with the parent. */
  async fork(parent: ConversationRef, child: ConversationRef): Promise<void> {
    const target = await this.open(child);
    const mark = target.folder.own('forked-from');
    if (await exists(mark)) return;
    await copyPages(await this.open(parent), target, 'settled');
    await writeAtomically(mark, parent.id);
  }
}

async function copyPages(source: ConversationPages, target: ConversationPages, what: 'all' | 'settled'): Promise<void> {
  for (const { name, revision } of source.list()) {
    const record = { ...source.record(name), ...(what === 'settled' ? { asks: false, unread: false } : {}) };
    const page = await target.adopt(name, record, (await source.read(name, revision)).bytes);
    for (const file of revision > 1 ? await source.folder.revisionFiles(name) : []) {
      const bytes = await readFile(source.folder.own('revisions', file));
      await writeAtomically(target.folder.own('revisions', page + file.slice(name.length)), bytes);
    }
    const marks = source.answers.to(name).filter(({ isDelivered }) => isDelivered || what === 'all');
    for (const answer of await source.folder.readAnswers(marks.map(({ id }) => id))) {
      const copy = { ...answer, page, id: page + answer.id.slice(name.length) };
      await target.answers.add(copy, source.answers.get(answer.id)?.isDelivered);
    }
    if (what === 'all') await target.drafts.save(page, source.drafts.get(name));
  }
}
