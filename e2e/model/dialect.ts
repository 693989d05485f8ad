import type { ServerResponse } from 'node:http';

export type Call =
  /** Calls one of Recto's MCP tools. */
  | { mcp: string; args?: object }
  /** Runs a shell command; `ask` makes Codex request approval for it, and `waits` keeps it from moving on meanwhile. */
  | { shell: string; ask?: boolean; waits?: boolean }
  /** Writes a new file with the agent's own tool for that. */
  | { write: string; content: string }
  /** Edits files with Codex's `apply_patch`. */
  | { patch: string }
  /** Calls one of the agent's own tools. */
  | { tool: string; namespace?: string; args: object };

/** One thing that the scripted model does. Each dialect spells it for its own agent. */
export type Step = (
  | { say: string }
  | Call
  /** Makes several calls in one reply. */
  | { together: Call[] }
  | { fail: 400 | 401 | 'limit'; resetSeconds?: number }
) & {
  /** The reply stays open until this settles. */
  until?: Promise<unknown>;
};

export type Reply = Exclude<Step, { fail: unknown }>;

/** The calls of a reply, each with its id. The first has the reply's own. */
export function callsOf(reply: Reply, callId: string): [call: Call, id: string][] {
  const calls = 'say' in reply ? [] : 'together' in reply ? reply.together : [reply];
  return calls.map((call, at) => [call, at === 0 ? callId : `${callId}_${at}`]);
}

/** What a request adds since the model last spoke. */
export interface Turn {
  /** False for the agent's housekeeping, such as asking for a title. */
  isMain: boolean;
  text: string;
  results: { callId: string; text: string }[];
  images: number;
}

export interface Dialect<Body = never> {
  path: string;
  read(body: Body): Turn;
  titleReply: string;
  stream(response: ServerResponse, reply: Reply, callId: string, body: Body): Promise<void>;
  limitError(resetSeconds: number): { headers: Record<string, string>; error: object };
}

export function inSeconds(seconds: number): string {
  return String(Math.floor(Date.now() / 1000) + seconds);
}

export function openEventStream(response: ServerResponse, headers: Record<string, string> = {}) {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  return (type: string, data: object): void => {
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  };
}

export type Content = string | { type: string; text?: string }[] | null | undefined;

export function textOf(content: Content): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
}

export function countParts(contents: Content[], type: string): number {
  return contents.flatMap((content) => (Array.isArray(content) ? content : [])).filter((part) => part.type === type)
    .length;
}
