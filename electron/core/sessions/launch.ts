import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Agent, SessionContext } from '../../agents/agent';
import { locateAgent } from '../../agents/agent';
import type { Exchange } from '../../exchange/exchange';
import { prepareExchange } from '../../exchange/exchange-folders';
import type { SpawnRequest } from '../../host/protocol';
import { checkFolder, ensurePrivateFolder } from '../../system/files/files';
import {
  childEnvironment,
  type Environment,
  joinPaths,
  pathEntries,
  withOverrides,
} from '../../system/processes/environment';
import type { SessionRecord } from './session-record';

interface PreparedLaunch extends Pick<SpawnRequest, 'file' | 'args' | 'cwd' | 'env'> {
  conversationId?: string;
}

export function sessionContext(record: SessionRecord, exchange: Exchange, login: Environment): SessionContext {
  const env = childEnvironment(login, {
    ...record.homeVariables,
    ...record.env,
    ...exchange.variables,
    PATH: joinPaths([dirname(exchange.home.launcher('webpane')), ...pathEntries({ ...login, ...record.env })]),
    PWD: record.dir,
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Recto',
    // An app started from the dock has no locale, and programs then mangle what is not ASCII.
    ...(login.LANG || login.LC_ALL ? {} : { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }),
  });
  return { exchange, dir: record.dir, env, args: record.args };
}

/** Checks all that can be checked before spawning, and gets the session's folders ready. */
export async function prepareLaunch(
  agent: Agent,
  record: SessionRecord,
  context: SessionContext,
): Promise<PreparedLaunch> {
  const { exchange, env, dir } = context;
  await checkFolder(dir);
  if (agent.program) await locateAgent(agent, env, dir);
  await prepareExchange(exchange);
  await Promise.all([exchange.agentFolder, exchange.signals].map((path) => rm(path, { recursive: true, force: true })));
  await ensurePrivateFolder(exchange.agentFolder);
  const again =
    record.launches > 0 ? { conversationId: record.conversationId, wasUsed: record.hasMessages } : undefined;
  const { command, args, env: added = {}, conversationId } = await agent.launch({ ...context, again });
  return {
    file: await locateAgent(agent, env, dir, command),
    args,
    cwd: dir,
    env: withOverrides(env, added),
    conversationId,
  };
}
