// make-origins DATA_FOLDER CHECKOUT TURNS: records so many turns, and writes the files as the last of them left them.
// Every turn edits `hot.ts` and two other files. It runs in Electron's Node, which has SQLite.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestsOf } from '../../electron/core/origins/line-digests';
import { newLines } from '../../electron/core/origins/match-lines';
import { OriginStore } from '../../electron/core/origins/store';

const FILES = 500;
/** A file holds its latest functions, of five lines each. */
const FUNCTIONS = 60;

async function main(data: string, root: string, turns: number): Promise<void> {
  const store = await OriginStore.open(join(data, 'origins'));
  const files = new Map<string, string[]>();
  for (let turn = 1; turn <= turns; turn++) {
    const versions = ['hot.ts', `file-${turn % FILES}.ts`, `test-${turn % FILES}.ts`].map((path) => {
      const before = files.get(path) ?? [];
      const after = [...before, `function step${turn}() {\n  weigh(${turn});\n  return null;\n}\n\n`];
      files.set(path, after.slice(-FUNCTIONS));
      const [earlier, lines] = [digestsOf(Buffer.from(before.join(''))), digestsOf(Buffer.from(after.join('')))];
      return { path, change: `${turn} ${path}`, lines, written: newLines(earlier, lines) };
    });
    const conversation = { agent: 'claude', id: `conversation-${Math.floor(turn / 20)}` };
    const at = Date.now();
    const id = store.add(
      { repository: join(root, '.git'), root, conversation, startedAt: at, at, wasShared: false },
      versions,
    );
    store.describe(id, { at, number: (turn % 20) + 1, prompt: `Add step ${turn}. ${'Keep it plain. '.repeat(20)}` });
  }
  store.close();
  for (const [path, functions] of files) writeFileSync(join(root, path), functions.join(''));
}

const [data = '', root = '', turns] = process.argv.slice(2);
void main(data, root, Number(turns));
