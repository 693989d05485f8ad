import { dirname } from 'node:path';
import type { Settings } from '@shared/settings';
import { findAccount, variablesOf } from '../../agents/accounts';
import { type Agent, homeVariablesOf, type LaunchContext, type SessionContext } from '../../agents/agent';
import { commandFor, commandNamesOf, versionOf } from '../../agents/locate';
import type { Observation } from '../../agents/observation';
import type { Exchange } from '../../exchange/exchange';
import { clearReports, prepareExchange } from '../../exchange/exchange-folders';
import type { SpawnRequest } from '../../pty-host/protocol';
import { checkFolder } from '../../system/files/files';
import {
  childEnvironment,
  type Environment,
  joinPaths,
  pathEntries,
  withOverrides,
} from '../../system/processes/environment';
import { type ShellAtPrompt, terminalEnvironment } from '../../system/shell/user-shell';
import type { LeftOut, SessionRecord } from './session-record';
import { flagsInWrapper } from './shortfall';

interface UserShell {
  loginEnvironment(): Promise<Environment>;
  shellIn(dir: string, names: string[]): Promise<ShellAtPrompt>;
}

export interface LaunchServices extends UserShell {
  settings(): Settings;
  startToolServer(): Promise<void>;
}

export interface Attempt extends Pick<LaunchContext, 'again'> {
  leftOut: LeftOut;
}

export interface PreparedLaunch extends Pick<SessionRecord, 'conversationId' | 'homeVariables'> {
  command: Pick<SpawnRequest, 'file' | 'args' | 'cwd' | 'env'>;
  leftOut: LeftOut;
  findVersion(): Promise<string | undefined>;
}

export function sessionContext(record: SessionRecord, exchange: Exchange, login: Environment): SessionContext {
  const env = childEnvironment(login, {
    ...record.homeVariables,
    ...record.env,
    // An account's store goes before any that a workspace file names.
    ...(record.account && record.homeVariables),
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

/** No conversation of the session has had a message, as when its agent was left at a dialog about trust. */
export function isUnbegun({ hasMessages, said, earlierConversations, forkedFrom }: SessionRecord): boolean {
  return !hasMessages && !said && earlierConversations.length === 0 && !forkedFrom;
}

/** How a launch begins. Another try at the same launch begins the same way. `last` is what the last launch reported. */
export function attemptAt(record: SessionRecord, agent: Agent, last: Observation): Attempt {
  const { launches, conversationId, hasMessages, forkedFrom, exit } = record;
  // Only if its end was seen, and it would have told of a turn: a prompt must never go twice.
  const lacksPrompt = Boolean(agent.hasConversations && exit && isUnbegun(record) && !last.turns && !last.unavailable);
  const isFirst = launches === 0 || (lacksPrompt && !conversationId);
  return {
    again: isFirst ? undefined : { conversationId, wasUsed: hasMessages, forkedFrom, lacksPrompt },
    leftOut: {},
  };
}

/** Checks all that can be checked before spawning, and gets the session's folders ready. */
export async function prepareLaunch(
  agent: Agent,
  given: SessionRecord,
  exchange: Exchange,
  attempt: Attempt,
  { loginEnvironment, shellIn, settings, startToolServer }: LaunchServices,
): Promise<PreparedLaunch> {
  const { dir } = given;
  await checkFolder(dir);
  const toolsReady = agent.hasConversations && startToolServer();
  const names = commandNamesOf(agent);
  // A shell reads its start-up files by itself.
  const shell: ShellAtPrompt = agent.isShell
    ? { env: terminalEnvironment(await loginEnvironment()), wrappers: new Map() }
    : await shellIn(dir, names);
  // Read at each launch and never stored with the session, since they may hold a key.
  const ofAccount = variablesOf(findAccount(agent, given.account, settings()));
  const remembered = { ...homeVariablesOf(agent, { ...shell.env, ...given.env }), ...given.homeVariables };
  const homeVariables = Object.fromEntries(
    Object.entries(remembered).map(([name, value]) => [name, ofAccount[name] ?? value]),
  );
  const context = sessionContext({ ...given, homeVariables, env: { ...given.env, ...ofAccount } }, exchange, shell.env);
  const asTyped = { env: context.env, wrappers: shell.wrappers };
  // A missing agent is the first thing to say, before a missing conversation.
  if (agent.program) await commandFor(agent, names, asTyped, dir);

  await prepareExchange(exchange);
  await clearReports(exchange);
  const wrapper = shell.wrappers.get(names[0] ?? '');
  const leftOut = { ...flagsInWrapper(agent, wrapper?.definition), ...attempt.leftOut };
  const launch = await agent.launch({
    ...context,
    again: attempt.again,
    without: Object.keys(leftOut),
    isWrapped: Boolean(wrapper),
    settings: settings(),
  });
  const env = withOverrides(context.env, launch.env ?? {});
  const command = await commandFor(agent, [launch.command, ...launch.args], { ...asTyped, env }, dir);
  await toolsReady;
  const redirected = launch.input && {
    file: '/bin/sh',
    args: ['-c', 'exec "$@" <"$0"', launch.input, command.file, ...command.args],
  };
  return {
    command: { ...command, ...redirected, cwd: dir },
    conversationId: launch.conversationId,
    homeVariables,
    leftOut,
    findVersion: () => versionOf(agent, { ...asTyped, env: childEnvironment(context.env) }, dir),
  };
}
