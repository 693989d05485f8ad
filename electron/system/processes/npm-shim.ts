import { dirname, join } from 'node:path';
import { exists, readOrEmpty } from '../files/files';
import type { Environment } from './environment';
import { findProgram } from './programs';

/** The last line of npm's batch file: a program, or a script with its interpreter, given from the file's own folder. */
const LAST_LINE = /(?:^|& ("%_prog%") +)"%dp0%\\([^"%]+)" +%\*\s*$/m;

/**
 * On Windows npm installs a command as a batch file, which only cmd.exe can start, and that takes no line break and
 * only 8,191 characters. Gives the words that such a file would run. Any other program is given back as it is.
 */
export async function behindNpmShim(file: string, env: Environment): Promise<[string, ...string[]]> {
  const text = /\.cmd$/i.test(file) ? await readOrEmpty(file) : '';
  const [, interpreter, target] = LAST_LINE.exec(text) ?? [];
  // A file that sets variables of its own has to be run.
  if (!target || !text.includes(':find_dp0') || /^\s*@?SET (?!dp0=|"_prog=|PATHEXT=)/im.test(text)) return [file];
  const folder = dirname(file);
  const program = join(folder, ...target.split('\\'));
  if (!interpreter) return /\.exe$/i.test(program) ? [program] : [file];
  if (!text.includes('SET "_prog=node"')) return [file];
  const beside = join(folder, 'node.exe');
  const node = (await exists(beside)) ? beside : await findProgram('node', env, folder);
  return node ? [node, program] : [file];
}
