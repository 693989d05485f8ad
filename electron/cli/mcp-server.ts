import type { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type CallToolResult,
  type JSONRPCMessage,
  McpServer,
  type RequestId,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { LIMITS } from '@shared/limits';
import { z } from 'zod';
import instructions from '../../resources/agents/instructions.md?raw';
import type { CallingProcess } from '../agents/caller-rule';
import { WorkReport } from '../exchange/work-report';
import { detectFormat } from '../formats/formats';
import { encodePage } from '../formats/page-text';
import { AnswerCalls, AnswersInput, getAnswers } from './answer-tool';
import { reportReady } from './mcp-reports';
import { checkPageSize } from './page-source';
import { APP_CLOSED, SessionClient } from './session-client';

const TAKING_IN_MS = 100;
/** Room for the largest page with every character escaped. */
const MAX_MESSAGE_BYTES = LIMITS.pageBytes * 6 + 65_536;

/**
 * No tool changes the user's project or reaches past Recto. Unless told so, Claude Code in plan mode asks before every
 * call, although the tools are approved in advance.
 */
const annotations = { readOnlyHint: true, openWorldHint: false };

const PublishInput = z.object({
  title: z.string().describe('A few words, shown on the page’s chip'),
  content: z.string().describe('The page itself'),
  format: z
    .enum(['markdown', 'html', 'diff', 'svg', 'text', 'csv', 'tsv'])
    .optional()
    .describe('Told from the content if left out'),
  replace: z.string().optional().describe('The name of a page to publish a new revision of'),
});

function result(...texts: string[]): CallToolResult {
  return { content: texts.map((text) => ({ type: 'text', text })) };
}

async function publishPage(
  { content, ...page }: z.infer<typeof PublishInput>,
  openClient: () => Promise<SessionClient>,
): Promise<CallToolResult> {
  const format = page.format ?? detectFormat(Buffer.from(content));
  const bytes = encodePage(content, format);
  checkPageSize(bytes, 'The page');
  const published = await (await openClient()).publish({
    ...page,
    format,
    content: bytes.toString('base64'),
    warnings: [],
  });
  if (!published) return result(APP_CLOSED);
  const revision = published.revision > 1 ? ` (revision ${published.revision})` : '';
  return result(
    [`Published ${published.name}${revision}`, ...published.warnings.map((each) => `Warning: ${each}`)].join('\n'),
  );
}

interface McpCaller extends CallingProcess {
  stdin: Readable;
  stdout: Writable;
}

/** Tells others when a reply has been written. */
class ReportingTransport extends StdioServerTransport {
  private readonly onSent = new Map<RequestId | undefined, (isResult: boolean) => void>();

  constructor(
    caller: McpCaller,
    private readonly onToolsListed: () => Promise<void>,
  ) {
    super(caller.stdin, caller.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    const report = 'method' in message ? undefined : this.onSent.get(message.id);
    let isResult = false;
    try {
      await super.send(message);
      isResult = 'result' in message;
    } finally {
      report?.(isResult);
    }
    if ('result' in message && 'tools' in message.result) await this.onToolsListed();
  }

  /** True once the call's result has been written; false if the call is cancelled first, or the write fails. */
  isReplySent({ mcpReq: { id, signal } }: ServerContext): Promise<boolean> {
    return new Promise<boolean>((resolve) => {
      this.onSent.set(id, resolve);
      if (signal.aborted) resolve(false);
      signal.addEventListener('abort', () => resolve(false));
    }).finally(() => this.onSent.delete(id));
  }
}

/**
 * Claude Code does not say when it has taken the tools in, and a busy machine may keep it from running for a while.
 * Its reply to the first ping shows that it has read the list of tools. The second shows that it has kept running since.
 */
async function toolsTakenIn({ server }: McpServer): Promise<void> {
  if (server.getClientVersion()?.name !== 'claude-code') return;
  try {
    await server.ping();
    await delay(TAKING_IN_MS);
    await server.ping();
  } catch {
    // Not every version of the protocol has pings.
    await delay(TAKING_IN_MS);
  }
}

/**
 * The `recto` MCP server, for one agent. It resolves when that has gone. Its tools read no file that the agent names,
 * which is why they can be approved in advance.
 */
export async function serveMcp(caller: McpCaller): Promise<void> {
  const server = new McpServer({ name: 'recto', version: __APP_VERSION__ }, { instructions });
  const transport = new ReportingTransport(caller, () => toolsTakenIn(server).then(() => reportReady(caller.env)));
  const calls = new AnswerCalls();
  const clientFor = ({ mcpReq }: ServerContext): Promise<SessionClient> =>
    SessionClient.open({ ...mcpReq._meta }, caller);
  server.registerTool(
    'publish_page',
    {
      description:
        'Show a page in the pane beside this terminal: a plan, comparison, diff, diagram or form. The user can answer it.',
      inputSchema: PublishInput,
      annotations,
    },
    (page, context) => publishPage(page, () => clientFor(context)),
  );
  server.registerTool(
    'get_answers',
    {
      description: 'Get the user’s new answers to this conversation’s pages, as a JSON list, with their images.',
      inputSchema: AnswersInput,
      annotations,
    },
    async (input, context) => {
      const isReplySent = transport.isReplySent(context);
      return getAnswers(input, { client: await clientFor(context), calls, signal: context.mcpReq.signal, isReplySent });
    },
  );
  server.registerTool(
    'report_work',
    {
      description:
        'Reply to the user’s comments, by their ids, and sum up your changes. Each reply shows under its comment. The summary heads the diff, and with the title drafts the commit and the pull request.',
      inputSchema: WorkReport,
      annotations,
    },
    async (report, context) => result(await (await clientFor(context)).report(report)),
  );
  server.registerTool(
    'get_status',
    {
      description: 'Get this session’s model, context use, quota and cost, as JSON.',
      inputSchema: z.object({}),
      annotations,
    },
    async (_input, context) => result(JSON.stringify((await clientFor(context)).status)),
  );
  server.registerTool(
    'show_preview',
    {
      description:
        'Offer the user a live preview of a running development server, in which they can comment on elements. You see nothing of it until they answer.',
      inputSchema: z.object({ url: z.string().describe('A loopback address, such as http://localhost:5173/cart') }),
      annotations,
    },
    async ({ url }, context) => result(await (await clientFor(context)).offerPreview(url)),
  );
  const closed = Promise.withResolvers<void>();
  server.server.onclose = closed.resolve;
  await server.connect(transport);
  await closed.promise;
}
