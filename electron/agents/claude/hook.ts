// What Claude Code runs for our hooks and status line: recto-hook KIND FOLDER [THE USER'S STATUS COMMAND].
// It starts often, so it loads no schemas; the app checks what it writes.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { mcpReadyPath } from '../../exchange/mcp-ready';
import { writeJson } from '../../system/files/atomic-file';
import { takeNotices } from '../notice-folder';
import { claudeFiles } from './reports';

/** The exit code with which an asyncRewake hook wakes the model, with its stderr as the message. */
const WAKE = 2;
const MCP_WAIT_MS = 5000;

const [kind, agentFolder = '', userCommand] = process.argv.slice(2);
const files = claudeFiles({ agentFolder });

/** Claude Code holds its first turn for this hook but not for MCP servers, and that turn would lack our tools. */
async function waitForMcpServer(): Promise<void> {
  const deadline = performance.now() + MCP_WAIT_MS;
  while (!existsSync(mcpReadyPath(agentFolder)) && performance.now() < deadline) await delay(20);
  // The server is up, but Claude Code has yet to ask it for its tools.
  await delay(150);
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

async function main(): Promise<void> {
  const input = await text(process.stdin);
  try {
    const payload = JSON.parse(input);
    if (kind === 'start') await onSessionStart(payload);
    else if (kind === 'bell') await onFileChanged(payload);
    else await writeJson(files.status, { ...payload, reported_at: new Date().toISOString() }, { durable: false });
  } catch {
    // A failing hook would print an error in the user's terminal.
  }
  if (userCommand) {
    // The user's own status command gets the same input that it would get without us.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
    process.exitCode =
      spawnSync(userCommand, { shell: true, env, input, stdio: ['pipe', 'inherit', 'inherit'] }).status ?? 0;
  }
}

void main();
