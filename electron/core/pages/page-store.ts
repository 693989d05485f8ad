import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { Id } from '@shared/ids';
import { type ConversationRef, conversationKey, type PageRef, type PageSummary, pageKey } from '@shared/page';
import { writeAtomically } from '../../system/files/atomic-file';
import { exists, readJson } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { Home } from '../../system/home/home';
import { ConversationFiles } from './conversation-files';
import { ConversationPages, MovedError, type PageServices } from './conversation-pages';
import { forkPages, movePages } from './copy-pages';

/** The pages of every conversation that is in use. */
export class PageStore extends EventEmitter<{
  change: [pages: ConversationPages, name: string];
  published: [ConversationRef, PageSummary];
}> {
  private readonly opening = new Map<string, Promise<ConversationPages>>();
  private readonly opened = new Map<string, ConversationPages>();
  /** Where pages have moved to, for a window that has not heard yet. */
  private readonly moved = new Map<string, PageRef>();
  private readonly spent: string;
  private readonly swept: Promise<void>;

  constructor(
    private readonly home: Home,
    private readonly services: PageServices,
  ) {
    super();
    // A crash at the very end of a move leaves the originals of what was copied.
    this.spent = home.path('pages', '.spent');
    this.swept = rm(this.spent, { recursive: true, force: true }).catch(logError);
  }

  open(conversation: ConversationRef): Promise<ConversationPages> {
    const key = conversationKey(conversation);
    const opening =
      this.opening.get(key) ??
      this.load(conversation).catch((error: unknown) => {
        // So that the next caller tries again.
        this.opening.delete(key);
        throw error;
      });
    this.opening.set(key, opening);
    return opening;
  }

  ifOpen(conversation: ConversationRef): ConversationPages | undefined {
    return this.opened.get(conversationKey(conversation));
  }

  /** Runs `use` on a page where it is now. It may move to its conversation at any moment, even while `use` waits. */
  async at<T>(page: PageRef, use: (pages: ConversationPages, name: string) => Promise<T>): Promise<T> {
    const pages = await this.open(page.conversation);
    const movedTo = !pages.records.all.has(page.name) && this.moved.get(pageKey(page));
    if (movedTo) return this.at(movedTo, use);
    return use(pages, page.name).catch((error: unknown) => {
      if (error instanceof MovedError) return this.at(page, use);
      throw error;
    });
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

  /**
   * Moves what was published before the conversation's id was known. A move that was cut short ends where it began,
   * since some of the pages are there already, even if the session has gone on to another conversation or to none.
   */
  async move(from: ConversationRef, to: ConversationRef): Promise<void> {
    const id = (await readJson(new ConversationFiles(this.home, from).own('moving-to'), Id)) ?? to.id;
    if (id === from.id) return;
    await this.moveOpened(from, { ...to, id }).catch((error: unknown) => {
      // Another call got there first.
      if (!(error instanceof MovedError)) throw error;
    });
  }

  private async moveOpened(from: ConversationRef, to: ConversationRef): Promise<void> {
    const { root } = new ConversationFiles(this.home, from);
    // If it is open, a first page may be on its way there, and must be turned away.
    if (!this.opening.has(conversationKey(from)) && !(await exists(root))) return;
    const [source, target] = await Promise.all([this.open(from), this.open(to)]);
    await source.moveAway(async () => {
      const names = (await exists(root)) ? await movePages(source, target, this.spent, this.services.warn) : [];
      for (const [name, copy] of names)
        this.moved.set(pageKey({ conversation: from, name }), { conversation: to, name: copy });
      this.release(from);
      for (const [name] of names) source.records.setPresent(name, false);
    });
  }

  async fork(parent: ConversationRef, child: ConversationRef): Promise<void> {
    const target = await this.open(child);
    const mark = target.files.own('forked-from');
    if (await exists(mark)) return;
    const source = await this.open(parent);
    await source.catchUp();
    await forkPages(source, target);
    await writeAtomically(mark, parent.id);
  }

  private async load(conversation: ConversationRef): Promise<ConversationPages> {
    const pages: ConversationPages = new ConversationPages(
      new ConversationFiles(this.home, conversation),
      this.services,
      (name, isNew) => {
        this.emit('change', pages, name);
        const page = isNew && pages.summary(name);
        if (page) this.emit('published', conversation, page);
      },
    );
    await Promise.all([pages.load(), this.swept]);
    this.opened.set(conversationKey(conversation), pages);
    return pages;
  }
}
