import { realpath } from 'node:fs/promises';
import { dirname, relative, resolve, sep } from 'node:path';
import { UsageError } from '@shared/errors';
import { describeBlame, type LineInFolder, type Origin } from '@shared/origin';
import type { Command } from 'commander';
import { gitFolderOf, gitRootOf } from '../git/git-folder';
import { callApp, isAppRunning } from './app-client';
import { localTime, printJson, printText, type Reporting } from './program';
import { withLedger } from './with-history';

/** A turn's snapshots take in the submodules of its checkout, so a file in one is asked about from outside it. */
async function outermostRootOf(dir: string): Promise<string | undefined> {
  const root = await gitRootOf(dir);
  const isSubmodule = root && /\.git[\\/](.+[\\/])?modules[\\/]/.test(await gitFolderOf(root));
  return (isSubmodule && (await outermostRootOf(dirname(root)))) || root;
}

async function lineAt(place: string): Promise<LineInFolder> {
  // A compiler's message also has a column.
  const [, file, line] = /^(.+?):([1-9]\d{0,8})(?::\d+)?$/s.exec(place) ?? [];
  if (!file)
    throw new UsageError(`"${place}" is not a file and a line. Write it as in src/cart.ts:12, counting from 1.`);
  const path = await realpath(file).catch(() => {
    throw new Error(`${resolve(file)} does not exist.`);
  });
  const dir = await outermostRootOf(dirname(path));
  if (!dir) throw new Error(`${path} is not in a git repository.`);
  return { dir, path: relative(dir, path).replaceAll(sep, '/'), line: Number(line) };
}

/** A running core may still be recording a turn that has just ended, and waits for that. */
async function originOf(line: LineInFolder): Promise<Origin> {
  return (await isAppRunning()) ? callApp('origins.ofLineIn', line) : withLedger((ledger) => ledger.explain(line));
}

export function addWhyCommand(program: Command): void {
  program
    .command('why')
    .description('say which turn wrote a line, and at what prompt; exits 1 if Recto did not see it written')
    .argument('<file:line>')
    .option('--json', 'as JSON')
    .action(async (place: string, { json }: Reporting) => {
      const { turn, doubt, blame } = await originOf(await lineAt(place));
      const blamed = `git blame: ${describeBlame(blame, localTime)}`;
      if (!turn) {
        if (json) throw new Error(`${doubt}\n${blamed}`);
        process.exitCode = 1;
        return printText(`${doubt}\n${blamed}`);
      }
      const { conversation, number = null, prompt = null } = turn;
      const { agent, id: conversationId } = conversation;
      if (json) return printJson({ agent, conversationId, turn: number, prompt, at: new Date(turn.at).toISOString() });
      const said = prompt ?? '(Its prompt is not known: the conversation was deleted, or has no transcript.)';
      printText(`${agent} ${conversationId}${number ? `, turn ${number}` : ''}  ${localTime(turn.at)}`);
      printText(`${said.replace(/^/gm, '    ')}\n${blamed}`);
    });
}
