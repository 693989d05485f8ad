// Plans an update's files and index. A file with no uncommitted work becomes what git would check out. Any other gets
// the base's changes line by line, and so keeps its own bytes.
import { createReadStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { quoteWord } from '@shared/quote';
import type { Checkout } from '../git/checkout';
import { type Difference, differencesBetween } from '../git/listing';
import { fileAt, foldersOf } from '../git/names';
import { asIndexInfo, editTree } from '../git/objects';
import { PROGRAM_MODE, SUBMODULE_MODE } from '../git/stand-in';
import { type Act, gitFor } from './acts';
import type { Trees } from './carried-work';
import type { FileEdit, FilePlan } from './file-edits';
import { forEachFile, Survey, usualMode } from './file-states';
import { copyIndex, ownIndex } from './git-index';
import { packOf } from './git-objects';
import { planRevert } from './revert';

export interface Passage {
  now: Trees;
  next: Trees;
  /** What differs on disk between the two. */
  differences: Difference[];
  /** An empty place of our own, where git writes the new files first. */
  folder: string;
}

/** The staged trees, and the files that merging them gave, are in our store, and git's index will name them. */
async function giveStagedObjects(checkout: Checkout, { now, next }: Passage): Promise<void> {
  if (now.staged === now.committed) return;
  const pack = await packOf(checkout, [now.staged, next.staged], [now.committed, next.committed]);
  await (await gitFor(checkout)).bytes(['unpack-objects', '-q'], { input: pack });
}

/** Has git make our `next` index, and write the files that it changes in `folder`, by the new commit's attributes. */
async function checkOutAside(act: Act, checkout: Checkout, { now, next, folder }: Passage): Promise<boolean> {
  const { root, gitDir, settings } = checkout;
  await mkdir(folder);
  // A filter's command may name a script of the project's.
  const filters = [...settings]
    .filter(([key, command]) => /^filter\..+\.(clean|smudge|process)$/s.test(key) && command)
    .map(([key, command]) => [key, `cd ${quoteWord(root)} && ${command}`]);
  const index = await copyIndex(checkout, 'next', ownIndex(checkout, 'before'));
  const git = (await gitFor(checkout))
    .in(folder)
    .withSettings({ ...Object.fromEntries(filters), 'core.fsmonitor': 'false', 'core.hooksPath': '/dev/null' })
    .withVariables({ GIT_DIR: gitDir, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index });
  return act.run(git, ['read-tree', '-m', '-u', '--no-recurse-submodules', now.staged, next.staged]);
}

async function uncommittedNames(checkout: Checkout, { now, next }: Passage): Promise<Set<string>> {
  const lists = await Promise.all(
    [now, next].flatMap(({ committed, staged, onDisk }) =>
      [staged, onDisk].map((tree) => differencesBetween(checkout, committed, tree)),
    ),
  );
  return new Set(lists.flat().map(({ name }) => name));
}

/** Opens the file only when it is read, since an update may have thousands. */
async function* contentOf(path: Buffer): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path);
}

/** The edit that makes a name what git has checked out `aside`. Outside a sparse checkout, that is nothing. */
async function takeFrom(aside: Survey, own: Survey, { name, before, after }: Difference): Promise<FileEdit[]> {
  const [fresh, seen] = await Promise.all([after && aside.stateOf(name), own.stateOf(name)]);
  if (seen?.type === 'folder' && (!fresh || fresh.type === 'folder')) return [];
  if (fresh?.type !== 'file') return seen || fresh ? [{ name, seen, to: fresh }] : [];
  const isProgram = after?.mode === PROGRAM_MODE;
  const kept = seen?.type === 'file' ? seen.mode : usualMode(isProgram);
  const switched = isProgram ? kept | ((kept & 0o444) >> 2) : kept & ~0o111;
  const mode = seen?.type === 'file' && before?.mode !== after?.mode ? switched : kept;
  return [{ name, seen, to: { type: 'file', mode, content: contentOf(fileAt(aside.root, name)) } }];
}

/**
 * Has git read the files with uncommitted work again. It has noted the sizes of those that it wrote aside, and would take
 * ones with other line ends for edited. And from there it could not see an edit that was made in the second of a `git add`,
 * which the new index's later time would hide for good.
 */
async function forgetSizesAndTimes(checkout: Checkout, { now, next }: Passage, names: Set<string>): Promise<void> {
  const [written, edited] = await Promise.all([
    differencesBetween(checkout, now.staged, next.staged),
    differencesBetween(checkout, next.onDisk, next.staged),
  ]);
  const entries = [...written, ...edited]
    .filter(({ name, after }) => after && names.has(name))
    .map(({ name, after }) => ({ name, version: after }));
  const how = { input: asIndexInfo(checkout, entries), variables: { GIT_INDEX_FILE: ownIndex(checkout, 'next') } };
  if (entries.length > 0) await (await gitFor(checkout)).bytes(['update-index', '-z', '--index-info'], how);
}

/** Also makes our `next` index. Undefined if git refused, as it does when a filter fails. */
export async function planUpdate(act: Act, checkout: Checkout, passage: Passage): Promise<FilePlan | undefined> {
  const { now, differences, folder } = passage;
  await giveStagedObjects(checkout, passage);
  if (!(await checkOutAside(act, checkout, passage))) return undefined;
  const uncommitted = await uncommittedNames(checkout, passage);
  const { carried = [], plain = [] } = Object.groupBy(differences, ({ name }) =>
    uncommitted.has(name) ? 'carried' : 'plain',
  );
  const [aside, own] = [new Survey(folder), new Survey(checkout.root)];
  const edits = (await forEachFile(plain, (difference) => takeFrom(aside, own, difference))).flat();
  if (carried.length > 0) {
    const entries = carried.map(({ name, after }) => ({ name, version: after }));
    // Going from one tree to another is reverting the change from the other to the one.
    const plan = await planRevert(checkout, { from: await editTree(checkout, now.onDisk, entries), to: now.onDisk });
    edits.push(...plan.edits);
  }
  if (uncommitted.size > 0) await forgetSizesAndTimes(checkout, passage, uncommitted);
  const spareFolders = differences
    .filter(({ after }) => !after)
    .flatMap(({ name, before }) => [...foldersOf(name), ...(before?.mode === SUBMODULE_MODE ? [name] : [])]);
  return { edits, spareFolders };
}
