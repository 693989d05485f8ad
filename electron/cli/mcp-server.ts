import { randomBytes } from 'node:crypto';
import { type CallToolResult, type JSONRPCMessage, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { z } from 'zod';
import instructions from '../../resources/agents/instructions.md?raw';
import { detectFormat, imageFormat } from '../formats/formats';
import { encodePage } from '../formats/page-text';
import { splitIntoParts } from './answer-parts';
import { reportReady } from './mcp-reports';
import { checkPageSize } from './page-source';
import { APP_CLOSED, type Fetched, SessionClient } from './session-client';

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

const AnswersInput = z.object({
  wait_seconds: z.number().min(0).optional().describe(`Wait this long for an answer, at most ${LIMITS.waitSeconds}`),
  all: z.boolean().optional().describe('Include answers that were fetched before'),
  cursor: z.string().optional().describe('From the previous result, to get the next part of a long one'),
});

function result(...texts: string[]): CallToolResult {
  return { content: texts.map((text) => ({ type: 'text', text })) };
}

function clientFor({ mcpReq }: ServerContext): Promise<SessionClient> {
  return SessionClient.open({ ...mcpReq._meta });
}

async function publishPage(
  { content, ...page }: z.infer<typeof PublishInput>,
  context: ServerContext,
): Promise<CallToolResult> {
  const format = page.format ?? detectFormat(Buffer.from(content));
  const bytes = encodePage(content, format);
  checkPageSize(bytes, 'The page');
  const published = await (await clientFor(context)).publish({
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

/** Each after a line that says which it is. */
async function imagesOf({ answers, readImage }: Fetched): Promise<CallToolResult['content']> {
  const content: CallToolResult['content'] = [];
  for (const path of answers.flatMap(({ images = [] }) => images)) {
    try {
      const bytes = await readImage(path);
      const format = imageFormat(bytes);
      if (!format) throw new Error('It is not an image.');
      content.push({ type: 'text', text: `Image ${path}:` });
      content.push({ type: 'image', mimeType: `image/${format}`, data: bytes.toString('base64') });
    } catch (error) {
      content.push({ type: 'text', text: `Image ${path} could not be read. ${messageOf(error)}` });
    }
  }
  return content;
}

/** Results too long for one call, by the first half of their cursor. */
const inParts = new Map<string, { parts: string[]; fetched: Fetched; served: Set<number> }>();

async function getAnswers(input: z.infer<typeof AnswersInput>, context: ServerContext): Promise<CallToolResult> {
  const { signal } = context.mcpReq;
  let [token = '', index = '0'] = input.cursor?.split('-') ?? [];
  if (!input.cursor) {
    const waitMs = Math.ceil(Math.min(input.wait_seconds ?? 0, LIMITS.waitSeconds) * 1000);
    const wait = waitMs ? AbortSignal.any([signal, AbortSignal.timeout(waitMs)]) : undefined;
    const fetched = await (await clientFor(context)).fetchAnswers({ all: input.all, wait });
    if (fetched.answers.length === 0) return result('[]');
    token = randomBytes(3).toString('hex');
    inParts.set(token, { parts: splitIntoParts(JSON.stringify(fetched.answers)), fetched, served: new Set() });
  }
  const entry = inParts.get(token);
  const at = Number(index);
  const part = entry?.parts[at];
  if (!entry || part === undefined)
    throw new Error('That cursor is not known. Call get_answers with no cursor to start again.');

  const { parts, fetched, served } = entry;
  const images = at === parts.length - 1 ? await imagesOf(fetched) : [];
  if (!signal.aborted) served.add(at);
  if (served.size === parts.length) {
    inParts.delete(token);
    await fetched.confirm();
  }
  const next =
    at + 1 < parts.length ? `Call get_answers with {"cursor":"${token}-${at + 1}"} for the next.` : 'That is all.';
  const place = parts.length > 1 ? [`\n[Part ${at + 1} of ${parts.length} of one JSON list. ${next}]`] : [];
  return { content: [...result(part, ...place).content, ...images] };
}

class ReportingTransport extends StdioServerTransport {
  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if ('result' in message && 'tools' in message.result) await reportReady();
  }
}

/** The `recto` MCP server. Its tools read no file that the agent names, which is why they can be approved in advance. */
export async function serveMcp(): Promise<void> {
  const server = new McpServer({ name: 'recto', version: __APP_VERSION__ }, { instructions });
  server.registerTool(
    'publish_page',
    {
      description:
        'Show a page in the pane beside this terminal: a plan, comparison, diff, diagram or form. The user can answer it.',
      inputSchema: PublishInput,
      annotations,
    },
    publishPage,
  );
  server.registerTool(
    'get_answers',
    {
      description: 'Get the user’s new answers to this conversation’s pages, as a JSON list, with their images.',
      inputSchema: AnswersInput,
      annotations,
    },
    getAnswers,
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
  await server.connect(new ReportingTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }));
}
