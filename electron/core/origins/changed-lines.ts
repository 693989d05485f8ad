// Which lines were written between two trees: by a turn, or by a commit.
import type { Checkout } from '../../git/checkout';
import type { Change } from '../../git/listing';
import { objectsAt, readBlobs } from '../../git/objects';
import { listChanges } from '../../git/tree-diff';
import { countsOf, digestsOf, hasWords, neighboursOf } from './line-digests';
import { newLines } from './match-lines';
import type { NewVersion } from './store';

/** The lines of a larger file are not recorded, nor those past this much of one turn's files. */
export const RECORDED_FILE_BYTES = 1024 * 1024;
const RECORDED_TURN_BYTES = 32 * 1024 * 1024;
const RECORDED_TURN_FILES = 2000;

/** Names what became of a file, also where no line was written: a deletion, a rename, or a binary file's content. */
function changeOf({ name, stored: { before, after } }: Change): string {
  return `${after ? after.id : `-${before?.id}`} ${name}`;
}

/** The contents of the changes whose lines are recorded, by id. */
async function readContents(checkout: Checkout, changes: Change[]): Promise<Map<string, Buffer>> {
  const ids = changes
    .filter(({ kind, isGenerated }) => kind === 'text' && !isGenerated)
    .flatMap(({ before, after }) => [before?.id, after?.id].filter((id) => id !== undefined));
  let bytesLeft = RECORDED_TURN_BYTES;
  const fitting = (await objectsAt(checkout, ids)).flatMap((blob) => {
    if (!blob || blob.bytes > Math.min(RECORDED_FILE_BYTES, bytesLeft)) return [];
    bytesLeft -= blob.bytes;
    return blob.id;
  });
  return readBlobs(checkout, fitting);
}

/** Each file that differs, with the lines that are surely new. A line that moved, even to another file, is not. */
export async function changedLines(checkout: Checkout, from: string, to: string): Promise<NewVersion[]> {
  const changes = (await listChanges(checkout, { from, to })).slice(0, RECORDED_TURN_FILES);
  const contents = await readContents(checkout, changes);
  const removed = new Set<number>();
  const files = changes.map((change) => {
    const sides = [change.before, change.after].map((side) => (side ? contents.get(side.id) : Buffer.alloc(0)));
    const [before = new Uint32Array(), after = before] = sides.every((side) => side !== undefined)
      ? sides.map(digestsOf)
      : [];
    const counts = countsOf(after);
    for (const [line, count] of countsOf(before))
      if (hasWords(line) && count > (counts.get(line) ?? 0)) removed.add(line);
    return { change, before, after };
  });
  return files.map(({ change, before, after }) => {
    const neighbours = neighboursOf(after);
    const hasMovedHere = (index: number): boolean =>
      (hasWords(after[index] ?? 0) ? [after] : neighbours).some((lines) => removed.has(lines[index] ?? 0));
    const written = newLines(before, after).filter((index) => !hasMovedHere(index));
    return { path: change.path, change: changeOf(change), lines: written.length ? after : new Uint32Array(), written };
  });
}
