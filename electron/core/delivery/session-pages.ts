import { EventEmitter } from 'node:events';
import { messageOf } from '@shared/errors';
import { type ConversationRef, conversationKey, type PageSummary } from '@shared/page';
import { pendingConversationId } from '../../exchange/exchange';
import { type ReceivedRequest, RequestReader } from '../../exchange/request-reader';
import type { PublishRequest, Reply } from '../../exchange/requests';
import type { WorkReport } from '../../exchange/work-report';
import { endingOf } from '../../formats/formats';
import { writeAtomically } from '../../system/files/atomic-file';
import { coalesce } from '../../system/scheduling';
import { cameOf } from '../pages/conversation-files';
import { type ConversationPages, MovedError } from '../pages/conversation-pages';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';
import type { Delivery } from './delivery';

const RETRY_MS = 3000;

/** Resolves once the report is stored. It must be safe to repeat. */
type ReportTaker = (session: Session, report: WorkReport, writtenAt: Date) => Promise<void>;

interface Connection {
  reader: RequestReader;
  /** Puts the session's pages where they now belong. It never rejects. */
  arrange(): Promise<void>;
  arranged?: Promise<void>;
  /** What the session looked like at the last `arrange`. */
  seen?: string;
  retry?: NodeJS.Timeout;
}

function pendingOf({ id, conversation }: Session): ConversationRef {
  return { agent: conversation.agent, id: pendingConversationId(id) };
}

function asFile({ id, body }: ReceivedRequest): { name: string; content: Buffer | string } | undefined {
  if (body.kind === 'report') return { name: `${id}.json`, content: JSON.stringify(body.report, null, 2) };
  if (body.kind === 'publish')
    return { name: id + endingOf(body.format), content: Buffer.from(body.content, 'base64') };
  return undefined;
}

/** Connects each session to the pages of its conversations: it takes the session's requests and follows its changes. */
export class SessionPages extends EventEmitter<{ change: []; publish: []; preview: [Session, url: string] }> {
  private readonly connections = new Map<Session, Connection>();
  private takeReport: ReportTaker = () => Promise.reject(new Error('Recto is still starting.'));

  constructor(
    private readonly sessions: Sessions,
    private readonly store: PageStore,
    private readonly delivery: Delivery,
    private readonly warn: (message: string) => void,
  ) {
    super();
    sessions.on('added', (session) => this.connect(session));
    sessions.on('session-change', (session) => this.follow(session));
    sessions.on('removed', (session) => this.disconnect(session));
  }

  sendReportsTo(taker: ReportTaker): void {
    this.takeReport = taker;
  }

  /** With all that the session has published so far. */
  async list(session: Session): Promise<PageSummary[]> {
    const connection = this.connections.get(session);
    await connection?.arrange();
    await connection?.reader.drain();
    const pages = await this.store.open(session.conversation);
    await pages.catchUp();
    return pages.list();
  }

  /** Throws if a page would be lost with the session's exchange folders, or an answer left out of its conversation. */
  async takeLastRequests(session: Session): Promise<void> {
    const connection = this.connect(session);
    await connection.reader.finish();
    await connection.arranged;
    await this.store.move(pendingOf(session), session.conversation);
  }

  private connect(session: Session): Connection {
    const connection: Connection = this.connections.get(session) ?? {
      arrange: coalesce(() => this.arrange(session, connection)),
      reader: new RequestReader(session.exchange, {
        begin: (request) => this.begin(session, request),
        rescue: (request, reason, noun) => this.rescue(session, request, reason, noun),
        onKept: (reason, noun) =>
          this.warn(`A ${noun} from "${session.title}" could not be stored. ${reason} It is kept, and tried again.`),
      }),
    };
    this.connections.set(session, connection);
    this.follow(session);
    return connection;
  }

  private disconnect(session: Session): void {
    const connection = this.connections.get(session);
    connection?.reader.dispose();
    clearTimeout(connection?.retry);
    this.connections.delete(session);
    const stillShown = new Set(this.sessions.all.flatMap(({ conversations }) => conversations.map(conversationKey)));
    for (const conversation of [...session.conversations, pendingOf(session)])
      if (!stillShown.has(conversationKey(conversation))) this.store.release(conversation);
  }

  private follow(session: Session): void {
    const connection = this.connections.get(session);
    const { conversation, record, state, noticeQueue, observation } = session;
    // An agent may be idle before it has reported its conversation, and a short turn may pass with no state seen.
    const seen = [
      conversation.id,
      record.forkedFrom,
      noticeQueue,
      state,
      observation.conversation?.id,
      observation.turns,
    ].join();
    if (!connection || connection.seen === seen) return;
    connection.seen = seen;
    this.delivery.noteProgress(session);
    connection.arranged = connection.arrange();
  }

  private async arrange(session: Session, connection: Connection): Promise<void> {
    const { conversation, conversations, record } = session;
    const hasFailedBefore = connection.retry !== undefined;
    clearTimeout(connection.retry);
    connection.retry = undefined;
    try {
      if (record.forkedFrom) await this.store.fork({ ...conversation, id: record.forkedFrom }, conversation);
      await this.store.move(pendingOf(session), conversation);
      await Promise.all(conversations.map((each) => this.store.open(each)));
      this.delivery.notify(session);
    } catch (error) {
      if (!hasFailedBefore) this.warn(`The pages of "${session.title}" could not be opened. ${messageOf(error)}`);
      if (this.connections.has(session)) connection.retry = setTimeout(() => void connection.arrange(), RETRY_MS);
    }
    this.emit('change');
  }

  private async begin(session: Session, request: ReceivedRequest): Promise<{ effect: Promise<Reply | undefined> }> {
    const { body } = request;
    if (body.kind === 'waiting') this.delivery.noteWaiting(session, body.waitId, body.isWaiting);
    else if (body.kind === 'preview') this.emit('preview', session, body.url);
    else if (body.kind === 'report') return { effect: this.report(session, request, body.report) };
    else {
      const pages = await this.pagesFor(session, request);
      if (body.kind === 'publish') return { effect: this.publish(session, request, body, pages) };
      await this.delivery.noteReceipt(pages, body);
    }
    return { effect: Promise.resolve(undefined) };
  }

  private async report(session: Session, request: ReceivedRequest, report: WorkReport): Promise<Reply> {
    // The tab must first know of the conversation that the report came from.
    await this.conversationOf(session, request);
    await this.takeReport(session, report, new Date(Math.min(Number.parseInt(request.id, 10), Date.now())));
    return { isReported: true };
  }

  private async publish(
    session: Session,
    request: ReceivedRequest,
    body: PublishRequest,
    pages: ConversationPages,
  ): Promise<Reply> {
    try {
      const name = await pages.publish({ ...body, bytes: Buffer.from(body.content, 'base64'), requestId: request.id });
      const { revision, warnings } = pages.record(name);
      this.emit('publish');
      return { name, revision, warnings, folderId: pages.conversation.id };
    } catch (error) {
      if (!(error instanceof MovedError)) throw error;
      return this.publish(session, request, body, await this.pagesFor(session, request));
    }
  }

  /** A request that is seen again after a crash goes where it went before, even if the tab has moved on since. */
  private async pagesFor(session: Session, request: ReceivedRequest): Promise<ConversationPages> {
    const conversation = await this.conversationOf(session, request);
    const begunIn = [...session.conversations, pendingOf(session)]
      .map((each) => this.store.ifOpen(each))
      .find((pages) => pages?.records.findName((record) => cameOf(record, request.id)));
    return begunIn ?? this.store.open(conversation);
  }

  /** The writer's conversation counts if the agent vouched for it or the tab has been there. A subagent's pages go to the tab's own. */
  private async conversationOf(
    session: Session,
    { conversationId: id, isOwn }: ReceivedRequest,
  ): Promise<ConversationRef> {
    if (id && id !== session.conversation.id) await session.refresh();
    if (id && isOwn && session.agent.hasConversations) session.noteConversation(id);
    // Earlier pages move first, so that they keep their numbers.
    await this.connections.get(session)?.arranged;
    return session.conversations.find((each) => each.id === id) ?? session.conversation;
  }

  /** The request may be the only copy of a page or a report. */
  private async rescue(
    session: Session,
    request: ReceivedRequest | undefined,
    reason: string,
    noun: string,
  ): Promise<void> {
    const refusal = `A ${noun} from "${session.title}" was not published. ${reason}`;
    const file = request && asFile(request);
    if (!file) return this.warn(refusal);
    const path = session.exchange.home.path('unpublished', file.name);
    await writeAtomically(path, file.content);
    this.warn(`${refusal} Its content is in ${path}.`);
  }
}
