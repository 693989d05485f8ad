// How far the MCP server has come, for the app and for Claude Code's start hook.

import { Exchange, SessionCard } from '../exchange/exchange';
import { mcpReadyPath, mcpStartedPath } from '../exchange/mcp-ready';
import { writeJson } from '../system/files/atomic-file';
import { readJson } from '../system/files/files';
import { Home } from '../system/home/home';

async function report(env: NodeJS.ProcessEnv, write: (exchange: Exchange) => Promise<unknown>): Promise<void> {
  try {
    const exchange = Exchange.fromEnvironment(new Home(), env);
    if (exchange) await write(exchange);
  } catch {
    // The server must still serve: its tools say what is wrong with the data folder.
  }
}

export function reportStarted(env: NodeJS.ProcessEnv): Promise<void> {
  return report(env, ({ agentFolder }) => writeJson(mcpStartedPath(agentFolder), {}, { durable: false }));
}

/** An alias or a script of the user's may have sent the agent to another store, and only its children can tell. */
export function reportReady(env: NodeJS.ProcessEnv): Promise<void> {
  return report(env, async ({ card, agentFolder }) => {
    const names = (await readJson(card, SessionCard))?.homeVariables ?? [];
    const values = Object.fromEntries(names.map((name) => [name, env[name]]));
    // The first is the tab's own agent, and any later one is nested.
    await writeJson(mcpReadyPath(agentFolder), values, { durable: false, isNew: true });
  });
}
