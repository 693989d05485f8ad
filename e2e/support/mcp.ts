import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Sandbox } from './sandbox';

export interface Mcp {
  pid: number;
  call(name: string, args?: object): Promise<CallToolResult['content']>;
  /** Closes our end of the server's output, as an agent does that has given up on it. */
  stopReading(): void;
  ended: Promise<void>;
  close(): Promise<void>;
}

/** The variables that a program has inside a session. */
export function sessionEnvironment(sandbox: Sandbox, id: string): NodeJS.ProcessEnv {
  return { ...sandbox.env, RECTO_SESSION: id, RECTO_DROP: sandbox.dropFolder(id) };
}

/** Plays the agent's part over stdio, in the session `id`. */
export async function connectMcp(sandbox: Sandbox, id: string): Promise<Mcp> {
  const server = spawn(sandbox.data('bin', 'webpane'), ['mcp'], {
    env: sessionEnvironment(sandbox, id),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  // Some tests end it while they are still writing to it.
  server.stdin.on('error', () => {});
  const ended = new Promise<void>((resolve) => server.once('exit', () => resolve()));
  const waiting: ((result: CallToolResult) => void)[] = [];
  createInterface({ input: server.stdout }).on('line', (line) => {
    const reply = JSON.parse(line);
    waiting[reply.id - 1]?.(reply.result);
  });
  const ask = (method: string, params: object): Promise<CallToolResult> =>
    new Promise((resolve) => {
      server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: waiting.push(resolve), method, params })}\n`);
    });
  const clientInfo = { name: 'test', version: '1' };
  await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  return {
    pid: server.pid as number,
    async call(name, args = {}) {
      const { content, isError } = await ask('tools/call', { name, arguments: args });
      if (isError) throw new Error(JSON.stringify(content));
      return content;
    },
    stopReading: () => server.stdout.destroy(),
    ended,
    close() {
      server.stdin.end();
      return ended;
    },
  };
}
