import type { EventPayload } from '@shared/events';
import { LIMITS } from '@shared/limits';
import { type ConversationRef, conversationKey, PageSummary, pageKey } from '@shared/page';
import { NoReplyError } from '../system/link/link';
import { answersIn } from './kept-answers';
import type { Line } from './line';
import type { Outbox } from './outbox';
import type { Seen } from './seen';

type Change = EventPayload<'pages'>;

/** A host's pages as the window knows them. It tells what changed while the link was down, and counts kept answers in. */
export class PageLists {
  private readonly lists = new Map<string, { conversation: ConversationRef; pages: PageSummary[] }>();

  constructor(
    private readonly line: Line,
    private readonly seen: Seen,
    private readonly outbox: Outbox,
    private readonly tell: (change: Change) => void,
  ) {
    line.on('event', (event) => event.event === 'pages' && this.follow(event.change));
    line.on('connected', () => {
      // If this fails, the link is down again, and it is done at its next return.
      for (const { conversation } of this.lists.values()) this.catchUp(conversation).catch(() => {});
    });
    outbox.on('change', (kept) => {
      const target = answersIn([kept])[0]?.target;
      const page = target?.kind === 'page' && target.page;
      const summary = page && this.pagesOf(page.conversation).find(({ name }) => name === page.name);
      if (summary) this.follow({ conversation: page.conversation, changed: [summary], removed: [] });
    });
  }

  pagesOf(conversation: ConversationRef): PageSummary[] {
    return this.lists.get(conversationKey(conversation))?.pages ?? [];
  }

  async list(conversation: ConversationRef): Promise<PageSummary[]> {
    const pages = await this.line.call('pages.list', conversation).catch(async (error: unknown) => {
      if (!(error instanceof NoReplyError)) throw error;
      return (await this.seen.get(`pages ${conversationKey(conversation)}`, PageSummary.array())) ?? [];
    });
    this.set(conversation, pages);
    return this.withKeptAnswers(conversation, pages);
  }

  private async catchUp(conversation: ConversationRef): Promise<void> {
    const changed = await this.line.call('pages.list', conversation);
    const present = new Set(changed.map(({ name }) => name));
    const removed = this.pagesOf(conversation).flatMap(({ name }) => (present.has(name) ? [] : name));
    this.follow({ conversation, changed, removed });
  }

  private follow({ conversation, changed, removed }: Change): void {
    if (this.lists.has(conversationKey(conversation))) {
      const byName = new Map([...this.pagesOf(conversation), ...changed].map((page) => [page.name, page]));
      for (const name of removed) byName.delete(name);
      if (byName.size > LIMITS.conversationFiles) return;
      this.set(conversation, [...byName.values()]);
    }
    this.tell({ conversation, changed: this.withKeptAnswers(conversation, changed), removed });
  }

  private set(conversation: ConversationRef, pages: PageSummary[]): void {
    this.lists.set(conversationKey(conversation), { conversation, pages });
    this.seen.put(`pages ${conversationKey(conversation)}`, pages);
  }

  private withKeptAnswers(conversation: ConversationRef, pages: PageSummary[]): PageSummary[] {
    const answers = answersIn(this.outbox.waiting);
    return pages.map((summary) => {
      const kept = answers.flatMap(({ key, target }) =>
        target.kind === 'page' && pageKey(target.page) === pageKey({ conversation, name: summary.name })
          ? { id: key, revision: target.revision, stage: 'saved' as const }
          : [],
      );
      const isAnswered = kept.some(({ revision }) => revision === summary.revision);
      return { ...summary, answers: [...summary.answers, ...kept], awaitsAnswer: summary.awaitsAnswer && !isAnswered };
    });
  }
}
