import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { codeOf, messageOf } from '@shared/errors';
import type { Answer, PageSummary } from '@shared/page';
import { previewAddress } from '@shared/preview';
import { currentStatus, type Status } from '@shared/session';
import { identifyCaller } from '../agents/caller';
import type { Caller, CallingProcess } from '../agents/caller-rule';
import { ConversationFiles } from '../core/pages/conversation-files';
import { Exchange, pendingConversationId, SessionCard } from '../exchange/exchange';
import {
  isOnlyCopy,
  Published,
  type PublishRequest,
  REQUEST_FILE,
  Reply,
  Request,
  type RequestBody,
} from '../exchange/requests';
import { checkReport, refuseUnknown, type WorkReport } from '../exchange/work-report';
import { writeAtomically } from '../system/files/atomic-file';
import { ensurePrivateFolder, exists, listFolder, readJson } from '../system/files/files';
import { uniqueName } from '../system/files/unique-name';
import { waitForFiles } from '../system/files/watch';
import { Home } from '../system/home/home';
import { connectTo } from '../system/home/sockets';
import { machineTime } from '../system/scheduling';

/** How long to wait for the app's reply when it is known to be running, and when a sandbox hides whether it is. */
const REPLY_MS = 45_000;
const UNSURE_REPLY_MS = 8000;
/** A request's name has room for 13 digits. */
const LATEST_TIME = 10 ** 13 - 1;

export interface AnswerQuery {
  /** Include those already delivered. */
  all?: boolean;
  /** Wait for one until this aborts. */
  wait?: AbortSignal;
  /** Only answers to this page. */
  to?: Published;
}

export interface Fetched {
  answers: Answer[];
  /** One of the answers' images, at a size that a model takes. */
  readImage(path: string): Promise<Buffer>;
  /** Call once the caller has them whole. */
  confirm(): Promise<void>;
}

let requestsWritten = 0;

/** How `webpane` and the MCP server reach the app from inside a session. It works while the app is closed. */
export class SessionClient {
  /** When the call began, before any publish. From this the core tells whether the agent has since abandoned it. */
  private readonly began = machineTime();
  private hasWaited = false;

  private constructor(
    private readonly exchange: Exchange,
    readonly card: SessionCard,
    private readonly caller: Caller,
  ) {}

  /** One for each call, because the conversation can change between calls. */
  static async open(mcpMeta?: Record<string, unknown>, { pid, env }: CallingProcess = process): Promise<SessionClient> {
    const exchange = Exchange.fromEnvironment(new Home(env.RECTO_HOME || undefined), env);
    if (!exchange) throw new Error('This is not inside a Recto session. Run it in a tab of the Recto window.');
    const card = await readJson(exchange.card, SessionCard);
    if (!card) throw new Error(`The Recto session ${exchange.sessionId} has been closed.`);
    return new SessionClient(exchange, card, await identifyCaller({ exchange, card, pid, env, mcpMeta }));
  }

  get status(): Status {
    return currentStatus(this.card.status, Date.now());
  }

  /** Undefined if the app is closed: the page then waits for it. */
  async publish(page: Omit<PublishRequest, 'kind'>, waitForApp?: AbortSignal): Promise<Published | undefined> {
    const requestId = await this.send({ kind: 'publish', ...page });
    await this.markForSubagent(requestId);
    const waitMs = waitForApp ? 0 : await this.replyTimeMs();
    const reply = await this.replyTo(requestId, waitForApp ?? AbortSignal.timeout(waitMs));
    if (!reply && waitMs === REPLY_MS)
      throw new Error('Recto is not answering. The page is kept, and appears when it does.');
    return reply && Published.parse(reply);
  }

  /** Gives what to tell the caller. It throws if the report is refused, and none of it is then taken. */
  async report(report: WorkReport): Promise<string> {
    if (this.caller.isNested) throw new Error('Only the session’s own agent can report, and not one that it started.');
    checkReport(report);
    const waitMs = await this.replyTimeMs();
    if (waitMs === 0) await this.checkCommentIds(report);
    const requestId = await this.send({ kind: 'report', report });
    if (await this.replyTo(requestId, AbortSignal.timeout(waitMs))) return 'Reported.';
    if (waitMs > 0) await this.checkCommentIds(report);
    return `Recto is ${waitMs === REPLY_MS ? 'not answering' : 'closed'}. The report is kept, and is taken when it is back.`;
  }

  /** Gives what to tell the caller. It throws if the address is not on loopback. */
  async offerPreview(written: string): Promise<string> {
    const url = previewAddress(written);
    await this.send({ kind: 'preview', url });
    return `Offered ${url}. The user decides whether to open it, and their comments on it come as an answer.`;
  }

  async fetchAnswers(query: AnswerQuery): Promise<Fetched> {
    if (query.wait) this.hasWaited = true;
    const waitingSince = this.hasWaited ? this.began : null;
    let found = await this.findAnswers(query);
    if (!found && query.wait) {
      const waitId = uniqueName(8);
      await this.send({ kind: 'waiting', waitId, isWaiting: true }).catch(() => {});
      found = await waitForFiles([this.exchange.root], () => this.findAnswers(query), query.wait);
      await this.send({ kind: 'waiting', waitId, isWaiting: false }).catch(() => {});
    }
    const { answers = [], conversationId = this.ownConversationId } = found ?? {};
    const confirm = async (): Promise<void> => {
      if (this.subagentFolder) await Promise.all(answers.map(({ id }) => this.markForSubagent(id)));
      else if (answers.length)
        await this.send({ kind: 'receipt', answers: answers.map(({ id }) => id), waitingSince }, conversationId);
    };
    return { answers, confirm, readImage: (path) => this.filesOf(conversationId).images.read(path) };
  }

  async listPages(): Promise<PageSummary[]> {
    const files = this.filesOf(this.caller.isOwn ? this.ownConversationId : this.card.folderId);
    const marks = Map.groupBy(await files.readMarks(), ({ page }) => page);
    const records = await files.readRecords();
    return records.map(([name, record]) => files.summarise(name, record, marks.get(name) ?? [], false));
  }

  /** Stands in for the app's own check while the app is away, since its refusal would come too late for the agent. */
  private async checkCommentIds({ replies = [] }: WorkReport): Promise<void> {
    if (replies.length === 0) return;
    const conversations = [...new Set([this.ownConversationId, this.card.folderId])];
    const marks = await Promise.all(conversations.map((id) => this.filesOf(id).readMarks()));
    const known = new Set(marks.flat().flatMap(({ idsToReplyTo }) => idsToReplyTo));
    const unknown = replies.flatMap(({ comment }) => (known.has(comment) ? [] : comment));
    if (unknown.length > 0) refuseUnknown(unknown);
  }

  /** Undefined if none came before `signal` aborted. A refusal is thrown. */
  private async replyTo(requestId: string, signal: AbortSignal): Promise<Reply | undefined> {
    const path = join(this.exchange.replies, `${requestId}.json`);
    const reply = await waitForFiles([this.exchange.replies], () => readJson(path, Reply), signal);
    await rm(path, { force: true }).catch(() => {});
    if (reply && 'error' in reply) throw new Error(reply.error);
    return reply;
  }

  private get ownConversationId(): string {
    return this.caller.conversationId ?? pendingConversationId(this.exchange.sessionId);
  }

  /** Holds an empty file for each publish request of the calling subagent, and each answer that it has had. */
  private get subagentFolder(): string | undefined {
    return this.caller.subagentId && join(this.exchange.agentFolder, 'subagents', this.caller.subagentId);
  }

  private async markForSubagent(name: string): Promise<void> {
    // A sandbox forbids the write. The subagent then gets an answer only by waiting as it publishes.
    if (this.subagentFolder)
      await writeAtomically(join(this.subagentFolder, name), '', { durable: false }).catch(() => {});
  }

  private filesOf(id: string): ConversationFiles {
    return new ConversationFiles(this.exchange.home, { agent: this.card.agent, id });
  }

  private async findAnswers({
    all,
    to,
  }: AnswerQuery): Promise<{ answers: Answer[]; conversationId: string } | undefined> {
    if (this.caller.isNested && !to) return undefined;
    const marks = this.subagentFolder ? await listFolder(this.subagentFolder) : undefined;
    let conversationId = to?.folderId ?? (marks && !this.caller.isOwn ? this.card.folderId : this.ownConversationId);
    if (conversationId === pendingConversationId(this.exchange.sessionId)) {
      conversationId = (await readJson(this.exchange.card, SessionCard))?.folderId ?? conversationId;
    }
    const files = this.filesOf(conversationId);
    // Receipts first: the app marks an answer before it removes the receipt.
    const taken = new Set(
      all ? [] : (marks ?? [...(await this.unreadReceipts()), ...(await listFolder(files.own('delivered')))]),
    );
    const found = await files.readAnswers((await files.answerIds()).filter((id) => !taken.has(id)));
    let answers = found;
    if (to) answers = found.filter(({ page, revision }) => page === to.name && revision >= to.revision).slice(0, 1);
    else if (marks) {
      const own = (await files.readRecords()).filter(([, { requestId = '' }]) => marks.includes(requestId));
      answers = found.filter(({ page, revision }) =>
        own.some(([name, record]) => name === page && record.revision === revision),
      );
    }
    return answers.length ? { answers, conversationId } : undefined;
  }

  private async unreadReceipts(): Promise<string[]> {
    const ids: string[] = [];
    for (const path of (await this.unreadRequests()).filter((each) => each.endsWith('-receipt.json'))) {
      const body = (await readJson(path, Request))?.body;
      if (body?.kind === 'receipt') ids.push(...body.answers);
    }
    return ids;
  }

  private async unreadRequests(): Promise<string[]> {
    const folders = [this.exchange.requests, this.exchange.dropFolder];
    const listings = folders.map(async (folder) =>
      (await listFolder(folder).catch(() => [])).map((name) => join(folder, name)),
    );
    return (await Promise.all(listings)).flat();
  }

  /** An id that sorts after every request that is still waiting, even if the clock has been set back since. */
  private async nextRequestId(): Promise<string> {
    const times = (await this.unreadRequests()).map((path) =>
      Number(REQUEST_FILE.exec(basename(path))?.[1]?.slice(0, 13) ?? 0),
    );
    const time = Math.min(
      times.reduce((latest, each) => Math.max(latest, each + 1), Date.now()),
      LATEST_TIME,
    );
    return `${String(time).padStart(13, '0')}-${String(requestsWritten++ % 10_000).padStart(4, '0')}-${uniqueName(8)}`;
  }

  private async send(body: RequestBody, conversationId = this.caller.conversationId): Promise<string> {
    const id = await this.nextRequestId();
    const isOwn = this.caller.isOwn && conversationId === this.caller.conversationId;
    const text = JSON.stringify({ version: 1, conversationId, isOwn, body } satisfies Request);
    const name = `${id}-${body.kind}.json`;
    const { requests, dropFolder } = this.exchange;
    try {
      // The data folder outlives a reboot, so it comes first. A sandbox forbids it.
      await writeAtomically(join(requests, name), text, { durable: isOnlyCopy(body.kind) });
    } catch (error) {
      if (!['EROFS', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')) throw error;
      try {
        for (const folder of [dirname(dropFolder), dropFolder]) await ensurePrivateFolder(folder);
        await writeAtomically(join(dropFolder, name), text, { durable: false });
      } catch (dropError) {
        throw new Error(
          `This sandbox lets nothing be written for Recto (${messageOf(dropError)}). Use the MCP tools instead.`,
        );
      }
    }
    return id;
  }

  private async replyTimeMs(): Promise<number> {
    const { home } = this.exchange;
    try {
      const socket = await connectTo(home, 'control');
      socket?.close();
      return socket ? REPLY_MS : 0;
    } catch (error) {
      const isHidden = codeOf(error) === 'EPERM' || codeOf(error) === 'EACCES';
      return isHidden && (await exists(home.socket('control'))) ? UNSURE_REPLY_MS : 0;
    }
  }
}

export const APP_CLOSED = 'Recto is closed. The page is kept, and appears when it opens.';
