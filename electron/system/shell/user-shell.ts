import { homedir } from 'node:os';
import { basename } from 'node:path';
import { userShell } from '../processes/command-line';
import {
  childEnvironment,
  type Environment,
  joinPaths,
  pathEntries,
  startEnvironment,
  withoutLeftovers,
} from '../processes/environment';
import { findProgram } from '../processes/programs';
import { type Dialect, dialectOf } from './dialects';
import { queryShell, type ShellQuery, type ShellReply, type ShellStart } from './query-shell';
import { withStoredVariables } from './windows-environment';

const START_MS = 8000;
/** A folder's hook may have to build its tools first, as direnv does for Nix. */
const FOLDER_HOOKS_MS = 120_000;
const PRINT_ENVIRONMENT = '/usr/bin/env -0';
/** A start-up file that opens a multiplexer does not do so inside one. */
const INSIDE_MULTIPLEXER = { TMUX: '/dev/null,0,0', STY: 'recto', ZELLIJ: '0' };
const NAME_ITSELF = `/usr/bin/env -0 RECTO_BASH="$BASH_VERSION" RECTO_ZSH="$ZSH_VERSION" RECTO_FISH="$FISH_VERSION"`;
const PLAIN_NAME = /^\w[\w.+-]*$/;

export interface LoginEnvironment {
  env: Environment;
  /** Why the shell's own environment could not be had. */
  problem?: string;
}

/** An alias or a function, and all that is needed to call it. */
export interface Wrapper {
  definition: string;
  start: ShellStart;
  dialect: Dialect;
  /** The variables that the shell has once it has started. */
  variables: string[];
}

/** What the user would have at a prompt in one folder. */
export interface ShellAtPrompt extends LoginEnvironment {
  wrappers: Map<string, Wrapper>;
}

function parseEnvironment(listing: string): Environment {
  return Object.fromEntries(listing.split('\0').flatMap((entry) => (entry ? [entry.split(/=(.*)/s, 2)] : [])));
}

/** Some start-up files reset PATH; what we were started with still counts, after the shell's own. */
function withInheritedPath(env: Environment, inherited: string[]): Environment {
  return { ...withoutLeftovers(env), PATH: joinPaths([...pathEntries(env), ...inherited]) };
}

/** Asks again if a start-up file has replaced this shell by a multiplexer or another shell, as `exec fish` does. */
async function queryWhoeverPrompts(
  start: ShellStart,
  stepsFor: (dialect: Dialect | undefined) => ShellQuery['steps'],
): Promise<ShellReply & { start: ShellStart }> {
  const query = async (each: ShellStart, reportOnInput?: string): Promise<ShellReply & { start: ShellStart }> => ({
    ...(await queryShell(each, { steps: stepsFor(dialectOf(each.file)), reportOnInput })),
    start: each,
  });
  const first = await query(start);
  if (!first.hasExited || first.reports.length > 0) return first;
  const second = await query({ ...start, env: { ...start.env, ...INSIDE_MULTIPLEXER } }, NAME_ITSELF);
  const env = parseEnvironment(second.reports[0] ?? '');
  const successor = ['bash', 'zsh', 'fish'].find((name) => env[`RECTO_${name.toUpperCase()}`]);
  const file = successor && (await findProgram(successor, env, homedir()));
  return file ? query({ file, flags: start.flags, env: { ...withoutLeftovers(env), ...INSIDE_MULTIPLEXER } }) : second;
}

/** Asks the user's login shell for its environment: an app started from the dock has little of it. */
export async function readLoginEnvironment(
  source: NodeJS.ProcessEnv,
  timeoutMs: number = START_MS,
): Promise<LoginEnvironment> {
  const inherited = childEnvironment(source);
  if (process.platform === 'win32') return { env: await withStoredVariables(inherited) };
  const file = userShell(source);
  // csh takes -l only as its sole flag.
  const flags = /csh$/.test(basename(file)) ? ['-ic'] : ['-i', '-l', '-c'];
  const { reports, failure } = await queryWhoeverPrompts({ file, flags, env: inherited }, () => [
    { report: PRINT_ENVIRONMENT, timeoutMs },
  ]);
  if (reports[0]) return { env: withInheritedPath(parseEnvironment(reports[0]), pathEntries(inherited)) };
  const problem = `Your login shell (${file}) ${failure}, so sessions get the environment that Recto started with, and agents on your PATH may not be found. Check its start-up files.`;
  return { env: inherited, problem };
}

interface System {
  platform?: NodeJS.Platform;
  /** The variables that the app itself was started with. */
  first?: NodeJS.ProcessEnv;
}

/**
 * What a new terminal's shell starts from. On macOS that is a login shell, which must not run on top of its own result:
 * path_helper would move the system's folders in front of those that the user's start-up files had put first.
 */
export function terminalEnvironment(
  login: Environment,
  { platform = process.platform, first = startEnvironment }: System = {},
): Environment {
  return platform === 'darwin' ? childEnvironment(first, { SHELL: userShell(login) }) : login;
}

/** Does what a new terminal and a `cd` would, and looks for aliases and functions of these names. */
export async function readShellIn(
  dir: string,
  login: Environment,
  names: string[] = [],
  { timeoutMs = START_MS, platform = process.platform, first }: System & { timeoutMs?: number } = {},
): Promise<ShellAtPrompt> {
  const file = userShell(login);
  if (platform === 'win32' || !dialectOf(file)) return { env: login, wrappers: new Map() };
  const wanted = names.filter((name) => PLAIN_NAME.test(name));
  // Terminals start a login shell on macOS, and elsewhere don't.
  const flags = platform === 'darwin' ? ['-i', '-l', '-c'] : ['-i', '-c'];
  const env = terminalEnvironment(login, { platform, first });
  const { reports, failure, start } = await queryWhoeverPrompts({ file, flags, env }, (dialect) => [
    { before: dialect?.tolerate, report: PRINT_ENVIRONMENT, timeoutMs },
    ...wanted.map((name) => ({ report: dialect?.define(name) ?? 'true', timeoutMs })),
    {
      before: `cd ${dialect?.quote(dir)}\n${dialect?.promptHooks}`,
      report: PRINT_ENVIRONMENT,
      timeoutMs: FOLDER_HOOKS_MS,
    },
  ]);

  const [atStart, ...definitions] = reports;
  const inFolder = reports[wanted.length + 1];
  const dialect = dialectOf(start.file);
  const lost = atStart ? `the variables of ${dir} are` : 'your aliases and variables are';
  const problem = inFolder
    ? undefined
    : `Your shell (${file}) ${failure}, so ${lost} missing. Check its start-up files.`;
  if (!atStart || !dialect) return { env: login, wrappers: new Map(), problem };

  const started = parseEnvironment(atStart);
  // Not those that the folder's hook took away: they are another folder's.
  const reset = pathEntries(login).filter((entry) => !pathEntries(started).includes(entry));
  const wrappers = wanted.flatMap((name, at): [string, Wrapper][] => {
    const definition = definitions[at];
    return definition ? [[name, { definition, start, dialect, variables: Object.keys(started) }]] : [];
  });
  return { env: withInheritedPath(parseEnvironment(inFolder ?? atStart), reset), wrappers: new Map(wrappers), problem };
}
