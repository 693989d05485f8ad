import { messageOf } from '@shared/errors';
import { type ConversationRef, conversationKey } from '@shared/page';
import { type ReceivedRequest, RequestReader } from '../../exchange/request-reader';
import type { Reply } from '../../exchange/requests';
import { TaskQueue } from '../../system/scheduling';
import { pendingFolderId } from '../pages/page-folder';
import type { PageStore } from '../pages/page-store';
import { rememberConversation } from '../sessions/conversation-trail';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { Delivery } from './delivery';

interface Link {
  reader: RequestReader;
  /** Keeps a publish from landing in a folder that is being moved. */
  queue: TaskQueue;
  followed?: string;
}

/** Connects each session to the pages of its conversations: it takes the session's requests and follows its changes. */
export class SessionPages {
  private readonly links = new Map<Session, Link>();

  constructor(
    private readonly sessions: Sessions,
    private readonly store: PageStore,
    private readonly delivery: Delivery,
    private readonly warn: (message: string) => void,
    private readonly onOpened: () => void,
  ) {
    sessions.on('added', (session) => this.connect(session));
    sessions.on('session-change', (session) => this.follow(session));
    sessions.on('removed', (session) => this.disconnect(session));
  }

  /** Takes what the session has asked so far. */
  async drain(session: Session): Promise<void> {
    const link = this.links.get(session);
    await link?.reader.drain();
    await link?.queue.run(async () => {});
  }

  private connect(session: Session): void {
    const queue = new TaskQueue();
    const reader = new RequestReader(
      session.exchange,
      (request) => queue.run(() => this.handle(session, request)),
      (reason) => this.warn(`A page from "${session.title}" was refused. ${reason}`),
    );
    this.links.set(session, { reader, queue });
    this.follow(session);
  }

  private disconnect(session: Session): void {
    this.links.get(session)?.reader.dispose();
    this.links.delete(session);
    const stillShown = new Set(this.sessions.all.flatMap(({ folders }) => folders.map(conversationKey)));
    for (const folder of session.folders) if (!stillShown.has(conversationKey(folder))) this.store.release(folder);
  }

  private follow(session: Session): void {
    const link = this.links.get(session);
    const { folder, folders, record, state, noticeQueue, observation } = session;
    // An agent may be idle before it has reported its conversation, and a short turn may pass with no state seen.
    const { conversation, turns } = observation;
    const followed = [folder.id, record.forkedFrom, noticeQueue, state, conversation?.id, turns].join();
    if (!link || link.followed === followed) return;
    link.followed = followed;
    this.delivery.noteProgress(session);
    link.queue
      .run(async () => {
        const pending = { ...folder, id: pendingFolderId(session.id) };
        if (record.forkedFrom && session.folder.id === folder.id)
          await this.store.fork({ ...folder, id: record.forkedFrom }, folder);
        if (folder.id !== pending.id) await this.store.move(pending, folder);
        await Promise.all(folders.map((each) => this.store.open(each)));
        this.onOpened();
        this.delivery.notify(session);
      })
      .catch((error: unknown) => this.warn(`The pages of "${session.title}" could not be read. ${messageOf(error)}`));
  }

  private async handle(session: Session, request: ReceivedRequest): Promise<Reply | undefined> {
    const { body } = request;
    if (body.kind === 'waiting') return void this.delivery.noteWaiting(session, body.waitId, body.isWaiting);
    const conversation = await this.conversationOf(session, request);
    const pages = await this.store.open(conversation);
    if (body.kind === 'receipt') return void (await this.delivery.noteReceipt(pages, body.answers, body.since));
    const name = await pages.publish({ ...body, bytes: Buffer.from(body.content, 'base64'), requestId: request.id });
    const { revision, warnings } = pages.record(name);
    return { name, revision, warnings, folderId: conversation.id };
  }

  /** A stamp counts if the agent vouched for it or the tab has been there. A subagent's pages go to the tab's own. */
  private async conversationOf(
    session: Session,
    { conversationId: id, isOwn }: ReceivedRequest,
  ): Promise<ConversationRef> {
    if (id && id !== session.folder.id) await session.refresh();
    if (id && isOwn && session.agent.hasConversations && rememberConversation(session.record, id)) session.changed();
    return session.folders.find((folder) => folder.id === id) ?? session.folder;
  }
}
