import { once } from 'node:events';
import { basename } from 'node:path';
import argumentsFor from 'launch-editor/get-args';
import { spawnProgram } from '../../system/processes/command-line';
import { childEnvironment, type Environment } from '../../system/processes/environment';
import { findProgram } from '../../system/processes/programs';
import { splitWords } from '../../system/processes/shell-words';

/** Looked for when the user has named none. */
const USUAL = ['code', 'cursor', 'zed', 'codium', 'subl', 'idea', 'webstorm', 'nvim', 'vim', 'nano'];
/** These need a terminal, and all take "+LINE". */
const IN_TERMINAL = /^(n?vim?|nano|pico|micro|hx|helix|kak|joe|mg|ne|mcedit)$/;
const EMACS_IN_TERMINAL = ['-nw', '-t', '--tty', '--no-window-system'];

export interface FilePlace {
  /** Absolute, so that no editor takes it for an option. */
  path: string;
  line?: number;
  column?: number;
}

async function editorWords(setting: string, env: Environment, dir: string): Promise<string[]> {
  const named = [setting, env.VISUAL, env.EDITOR].find((line) => line?.trim());
  if (named) return splitWords(named);
  for (const name of USUAL) if (await findProgram(name, env, dir)) return [name];
  throw new Error('No editor was found. Name yours in the settings.');
}

/** The command that opens a place in the user's editor. The system is never asked to open a file: it might run it. */
export async function editorCommand(
  setting: string,
  { path, line, column }: FilePlace,
  env: Environment,
  dir: string,
): Promise<{ words: string[]; needsTerminal: boolean }> {
  const [name = '', ...own] = await editorWords(setting, env, dir);
  const program = await findProgram(name, env, dir);
  if (!program) throw new Error(`The editor "${name}" was not found. Name another in the settings.`);
  const takesPlus = IN_TERMINAL.test(basename(name, '.exe'));
  const place = takesPlus ? [...(line ? [`+${line}`] : []), path] : argumentsFor(name, path, line, column).map(String);
  const isEmacsInTerminal = basename(name).startsWith('emacs') && own.some((word) => EMACS_IN_TERMINAL.includes(word));
  return { words: [program, ...own, ...place], needsTerminal: takesPlus || isEmacsInTerminal };
}

/** It is the user's from then on, and outlives the app. */
export async function startEditor([program = '', ...args]: string[], env: Environment, dir: string): Promise<void> {
  const child = spawnProgram(program, args, { env: childEnvironment(env), cwd: dir, detached: true, stdio: 'ignore' });
  child.unref();
  await once(child, 'spawn');
}
