// What Claude Code runs for our hooks, and on Windows for the status line: recto-hook KIND FOLDER. PowerShell gives the folder in a variable.
// It starts often, so it loads no schemas; the app checks what it writes.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { appendFile, readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { mcpReadyPath, mcpStartedPath } from '../../exchange/mcp-ready';
import { writeJson } from '../../system/files/atomic-file';
import { withoutNodeMode } from '../../system/processes/node-mode';
import { takeNotices } from '../notice-folder';
import { claudeFiles } from './reports';

/** The exit code with which an asyncRewake hook wakes the model, with its stderr as the message. */
const WAKE = 2;
/** A policy may keep the server from starting at all, and then the first turn waits this long for nothing. */
const MCP_START_MS = 5000;
/** Many sessions that start together make each other slow. */
const MCP_READY_MS = 25_000;
/** Enough to tell commands apart. One may hold a whole page. */
const COMMAND_CHARACTERS = 1000;

const [kind, agentFolder = process.env.RECTO_HOOK_FOLDER ?? ''] = process.argv.slice(2);
const files = claudeFiles({ agentFolder });

/** Claude Code holds its first turn for this hook but not for MCP servers, and that turn would lack our tools. */
async function waitForMcpServer(): Promise<void> {
  const began = performance.now();
  const waitedMs = (): number => performance.now() - began;
  while (!existsSync(mcpReadyPath(agentFolder))) {
    if (waitedMs() > (existsSync(mcpStartedPath(agentFolder)) ? MCP_READY_MS : MCP_START_MS)) return;
    await delay(20);
  }
  // A machine that kept us waiting is slow at taking the tools in too.
  await delay(50 + waitedMs() / 5);
}

async function onSessionStart(payload: Record<string, unknown>): Promise<void> {
  const previous = JSON.parse(await readFile(files.start, 'utf8').catch(() => '{}'));
  // A compaction starts the same conversation again, and must not erase how it began.
  if (!payload.agent_id && previous.session_id !== payload.session_id) {
    await writeJson(files.start, { ...payload, previous_session_id: previous.session_id });
  }
  if (!previous.session_id) await waitForMcpServer();
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'SessionStart', watchPaths: [files.bell] } }));
}

async function onFileChanged(payload: Record<string, unknown>): Promise<void> {
  const notices = await takeNotices(agentFolder, String(payload.session_id));
  if (notices.length === 0) return;
  process.stderr.write(notices.join('\n'));
  process.exitCode = WAKE;
}

async function onToolCall({ tool_use_id, agent_id, tool_input }: Record<string, unknown>): Promise<void> {
  const command = (tool_input as { command?: string }).command?.slice(0, COMMAND_CHARACTERS);
  await appendFile(files.calls, `${JSON.stringify({ tool_use_id, agent_id, command })}\n`, { mode: 0o600 });
}

/** The user's own status command gets the same input and shell that it would get without Recto. */
async function runUserStatusCommand(input: string): Promise<void> {
  const [file, ...args]: string[] = JSON.parse(await readFile(files.userStatusCommand, 'utf8').catch(() => '[]'));
  if (!file) return;
  const options = { env: withoutNodeMode(process.env), input };
  process.exitCode = spawnSync(file, args, { ...options, stdio: ['pipe', 'inherit', 'inherit'] }).status ?? 0;
}

async function main(): Promise<void> {
  const input = await text(process.stdin);
  try {
    const payload = JSON.parse(input);
    if (kind === 'start') await onSessionStart(payload);
    else if (kind === 'bell') await onFileChanged(payload);
    else if (kind === 'call') await onToolCall(payload);
    else if (kind === 'ask') await (await import('./ask-hook')).awaitAnswer(agentFolder, payload);
    else await writeJson(files.status, payload, { durable: false });
  } catch {
    // A failing hook would print an error in the user's terminal.
  }
  if (kind === 'status') await runUserStatusCommand(input);
}

void main();
