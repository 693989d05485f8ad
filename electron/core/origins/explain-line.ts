import { join } from 'node:path';
import { Refusal } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import type { LineInFolder, Origin } from '@shared/origin';
import { blameLine } from '../../git/blame';
import { type Checkout, isLinked } from '../../git/checkout';
import { visibleText } from '../../git/text';
import { readFileIn } from '../../git/tree-files';
import { isInside, readRegularFile } from '../../system/files/files';
import { Attribution, type Files, type Verdict } from './attribution';
import { RECORDED_FILE_BYTES } from './changed-lines';
import { digestsOf, splitLines } from './line-digests';
import type { OriginStore } from './store';

const SHOWN_CHARACTERS = 500;

const DOUBTS = {
  unseen: 'Recto did not see this line written.',
  rivals: 'Turns in several checkouts wrote this line, and Recto cannot tell whose work this is.',
  large: `Recto does not record who wrote the lines of a file over ${formatBytes(RECORDED_FILE_BYTES)}.`,
};

/** With no `tree`, the file as it is now. */
function readContent(checkout: Checkout, path: string, tree: string | undefined): Promise<Buffer> {
  return tree ? readFileIn(checkout, tree, path) : readRegularFile(join(checkout.root, path), LIMITS.viewerFileBytes);
}

export function filesAt(checkout: Checkout, tree: string | undefined): Files {
  return {
    repository: checkout.commonDir,
    checkout: { root: checkout.root, isLinked: isLinked(checkout) },
    read: async (path) => digestsOf(await readContent(checkout, path, tree).catch(() => Buffer.alloc(0))),
  };
}

function textOfLine(content: Buffer, path: string, line: number): string {
  if (content.subarray(0, 8000).includes(0)) throw new Refusal(`${path} is a binary file, which has no lines.`);
  const lines = splitLines(content);
  const text = lines[line - 1];
  if (text === undefined)
    throw new Refusal(`${path} has no line ${line}: ${lines.length ? `its last is ${lines.length}` : 'it is empty'}.`);
  return visibleText(Buffer.from(text, 'latin1')).slice(0, SHOWN_CHARACTERS);
}

export async function explainLine(
  store: OriginStore,
  checkout: Checkout,
  { path, line, tree }: LineInFolder,
): Promise<Origin> {
  if (!isInside(checkout.root, join(checkout.root, path))) throw new Refusal(`${path} is not in ${checkout.root}.`);
  const content = await readContent(checkout, path, tree);
  const text = textOfLine(content, path, line);
  const blame = await blameLine(checkout, { path, line, content, tree });
  const commit = blame === 'uncommitted' ? undefined : blame;
  const isLarge = content.length > RECORDED_FILE_BYTES;
  const attribution = new Attribution(store, filesAt(checkout, tree), path, digestsOf(content));
  let verdict: Verdict = await attribution.writerOf(line - 1, commit?.committedAt);
  if (typeof verdict === 'string' && commit) {
    // The file may have changed beyond recognition. In the line's own commit it is nearest to what the turn left.
    const files = filesAt(checkout, commit.id);
    const asCommitted = new Attribution(store, files, commit.path, await files.read(commit.path));
    const second = await asCommitted.writerOf(commit.line - 1, commit.committedAt);
    if (second !== 'unseen') verdict = second;
  }
  return typeof verdict === 'string'
    ? { text, blame, doubt: DOUBTS[isLarge ? 'large' : verdict] }
    : { text, blame, turn: store.turn(verdict.turn) };
}
