import { homedir } from 'node:os';
import { childEnvironment, type Environment } from '../system/processes/environment';
import { behindNpmShim } from '../system/processes/npm-shim';
import { findProgram, type ProgramOptions, runProgram } from '../system/processes/programs';
import { readShellIn, type ShellAtPrompt } from '../system/shell/user-shell';
import { type Command, wrappedCommand } from '../system/shell/wrapped-command';
import type { Agent } from './agent';

type Named = Pick<Agent, 'name' | 'program'>;
type Wrappers = ShellAtPrompt['wrappers'];

/** The names to look for among the user's aliases and functions. */
export function commandNamesOf(...agents: Named[]): string[] {
  return agents.flatMap(({ program }) => program?.command ?? []);
}

export async function isInstalled(agent: Named, { env, wrappers }: ShellAtPrompt, cwd: string): Promise<boolean> {
  const [name] = commandNamesOf(agent);
  return !name || wrappers.has(name) || Boolean(await findProgram(name, env, cwd));
}

/** What these words run when they are typed: an alias or function, or else a program. If neither, the error says how to get it. */
export async function commandFor(
  { name, program }: Named,
  [command = '', ...args]: string[],
  { env, wrappers }: { env: Environment; wrappers: Wrappers },
  cwd: string,
): Promise<Command> {
  const wrapper = wrappers.get(command);
  if (wrapper) return wrappedCommand(wrapper, [command, ...args], env, cwd);
  const file = await findProgram(command, env, cwd);
  if (file) {
    const [executable, ...first] = await behindNpmShim(file, env);
    return { file: executable, args: [...first, ...args], env };
  }
  throw new Error(
    program?.installHint
      ? `${name} is not installed: "${command}" is not on your PATH. To get it: ${program.installHint}`
      : `The program "${command}" was not found.`,
  );
}

/** Runs a short command of the agent's. */
function runShort({ file, args, env }: Command, options: Omit<ProgramOptions, 'env'>): Promise<string> {
  return runProgram(file, args, { ...options, env, isDetached: true });
}

/** A command on the store that `userEnv` names. The program itself comes first, because a wrapper may choose another store. */
export async function commandOnStore(
  agent: Named,
  words: string[],
  userEnv: Environment,
  cwd: string,
): Promise<Command> {
  const env = childEnvironment(userEnv);
  const typed = [...commandNamesOf(agent), ...words];
  const plain = { env, wrappers: new Map() };
  if (await isInstalled(agent, plain, cwd)) return commandFor(agent, typed, plain, cwd);
  const shell = await readShellIn(cwd, env, commandNamesOf(agent));
  return commandFor(agent, typed, { ...shell, env: { ...env, PATH: shell.env.PATH ?? '' } }, cwd);
}

/** Runs a short command on the store that `userEnv` names. */
export async function runOnStore(
  agent: Named,
  words: string[],
  userEnv: Environment,
  given: Omit<ProgramOptions, 'env'> = {},
): Promise<string> {
  // By default not in the conversation's folder, because that may have been deleted.
  const cwd = given.cwd ?? homedir();
  return runShort(await commandOnStore(agent, words, userEnv, cwd), { ...given, cwd });
}

export async function versionOf(agent: Named, shell: ShellAtPrompt, cwd: string): Promise<string | undefined> {
  if (!agent.program?.reportsVersion) return undefined;
  // The last, since a function of the user's may print something first.
  const output = await commandFor(agent, [agent.program.command, '--version'], shell, cwd)
    .then((command) => runShort(command, { cwd }))
    .catch(() => '');
  return output
    .trim()
    .split('\n')
    .flatMap((line) => /\d+\.\d(?:[\w.+-]*\w)?/.exec(line) ?? [])
    .at(-1);
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
