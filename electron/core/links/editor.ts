import { once } from 'node:events';
import { basename } from 'node:path';
import argumentsFor from 'launch-editor/get-args';
import { spawnProgram } from '../../system/processes/command-line';
import { childEnvironment, type Environment } from '../../system/processes/environment';
import { findProgram } from '../../system/processes/programs';
import { splitWords } from '../../system/processes/shell-words';

/** Looked for when the user has named none. */
const USUAL = ['code', 'cursor', 'zed', 'codium', 'subl', 'idea', 'webstorm', 'nvim', 'vim', 'nano'];
/** Editors that need a terminal. All of them take "+LINE". */
const IN_TERMINAL = /^(n?vim?|nano|pico|micro|hx|helix|kak|joe|mg|ne|mcedit)$/;
/** Vim's swap file would otherwise lie in the checkout, as an edit. The user's own vimrc comes later, and has the last word. */
const VIM_SWAP_ELSEWHERE = ['--cmd', 'set directory^=~/.cache//,~//'];
const EMACS_IN_TERMINAL = ['-nw', '-t', '--tty', '--no-window-system'];

export interface FileLocation {
  /** Absolute, so that no editor takes it for an option. */
  path: string;
  line?: number;
  column?: number;
}

/** A user who is on another computer can be shown only a terminal. */
export type Editors = 'any' | 'terminal';

function isForTerminal([name = '', ...own]: string[]): boolean {
  const isEmacsInTerminal = basename(name).startsWith('emacs') && own.some((word) => EMACS_IN_TERMINAL.includes(word));
  return IN_TERMINAL.test(basename(name, '.exe')) || isEmacsInTerminal;
}

async function editorWords(setting: string, env: Environment, dir: string, editors: Editors): Promise<string[]> {
  const fits = (words: string[]): boolean => editors === 'any' || isForTerminal(words);
  const named = [setting, env.VISUAL, env.EDITOR].find((line) => line?.trim() && fits(splitWords(line)));
  if (named) return splitWords(named);
  for (const name of USUAL) if (fits([name]) && (await findProgram(name, env, dir))) return [name];
  throw new Error(
    editors === 'any'
      ? 'No editor was found. Name yours in the settings.'
      : 'Your editor cannot open a file on a host, and the host has none for a terminal. Set EDITOR there.',
  );
}

/** The command that opens a file in the user's editor. The system is never asked to open a file: it might run it. */
export async function editorCommand(
  setting: string,
  { path, line, column }: FileLocation,
  env: Environment,
  dir: string,
  editors: Editors = 'any',
): Promise<{ words: string[]; needsTerminal: boolean }> {
  const words = await editorWords(setting, env, dir, editors);
  const [name = '', ...own] = words;
  const program = await findProgram(name, env, dir);
  if (!program) throw new Error(`The editor "${name}" was not found. Name another in the settings.`);
  const takesPlus = IN_TERMINAL.test(basename(name, '.exe'));
  const target = takesPlus ? [...(line ? [`+${line}`] : []), path] : argumentsFor(name, path, line, column).map(String);
  const ours = basename(name, '.exe') === 'vim' ? VIM_SWAP_ELSEWHERE : [];
  return { words: [program, ...own, ...ours, ...target], needsTerminal: isForTerminal(words) };
}

/** Undefined unless the user's editor is one that reaches a host by itself. It gives the command for a file there. */
export async function editorForHost(
  setting: string,
  host: string,
  env: Environment,
  dir: string,
): Promise<((location: FileLocation) => string[]) | undefined> {
  const [name = '', ...own] = await editorWords(setting, env, dir, 'any').catch(() => []);
  const program = name && (await findProgram(name, env, dir));
  const kind = basename(name).replace(/\.(exe|cmd)$/i, '');
  const authority = host.replace(/^ssh:\/\//, '');
  const at = (path: string, { line, column }: FileLocation): string =>
    [path, line, line && column].filter(Boolean).join(':');
  if (program && /^(code|code-insiders|codium|cursor|windsurf)$/.test(kind))
    return (location) => [
      program,
      ...own,
      '--remote',
      `ssh-remote+${authority}`,
      '--goto',
      at(location.path, location),
    ];
  if (program && /^zed(itor)?$/.test(kind))
    return (location) => [
      program,
      ...own,
      at(`ssh://${authority}${location.path.split('/').map(encodeURIComponent).join('/')}`, location),
    ];
  return undefined;
}

/** The editor is the user's from then on, and outlives the app. */
export async function startEditor([program = '', ...args]: string[], env: Environment, dir: string): Promise<void> {
  const child = spawnProgram(program, args, { env: childEnvironment(env), cwd: dir, detached: true, stdio: 'ignore' });
  child.unref();
  await once(child, 'spawn');
}
