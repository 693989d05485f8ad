// Gives a worktree that was made a moment ago the files of a snapshot, which may be another checkout's.
import { createReadStream } from 'node:fs';
import { Refusal } from '@shared/errors';
import { nameFiles } from '@shared/task';
import type { Checkout } from '../git/checkout';
import { isAmongIgnored } from '../git/dirty-files';
import { type Change, versionsOf } from '../git/listing';
import { fileAt } from '../git/names';
import { readBlobs } from '../git/objects';
import { type Details, readDetails } from '../git/snapshot-details';
import { SUBMODULE_MODE } from '../git/stand-in';
import { listChanges } from '../git/tree-diff';
import type { FileEdit, FilePlan } from './file-edits';
import { forEachFile, Survey } from './file-states';
import { writeFiles } from './reversal';
import { planWithout } from './revert';
import type { Tools } from './tools';

/** A snapshot has no bytes of a file that is too large or unreadable, nor of a repository inside the checkout. */
function lacksBytes({ stored, isUnfetched }: Change): boolean {
  return Boolean(isUnfetched) || versionsOf(stored).some(({ mode }) => mode === SUBMODULE_MODE);
}

/** What git's trees do not tell: line ends that git converts, permissions, and empty folders. */
async function planDetails(
  checkout: Checkout,
  { exact, permissions, ignored }: Details,
  written: Set<string>,
): Promise<FilePlan> {
  const survey = new Survey(checkout.root);
  const unwritten = [...exact].filter(([name]) => !written.has(name));
  const blobs = await readBlobs(
    checkout,
    unwritten.map(([, id]) => id),
  );
  const edits = await forEachFile([...permissions], async ([name, mode]): Promise<FileEdit[]> => {
    const seen = await survey.stateOf(name);
    const content = blobs.get(exact.get(name) ?? '');
    if (seen?.type === 'file' && (content || seen.mode !== mode))
      return [
        { name, seen, to: { type: 'file', mode, content: content ?? createReadStream(fileAt(checkout.root, name)) } },
      ];
    // A name that is missing, and may be entered, was an empty folder.
    const isFolder = seen
      ? seen.type === 'folder'
      : !exact.has(name) && !isAmongIgnored(ignored, name) && (mode & 0o100) !== 0;
    return isFolder ? [{ name, seen, to: { type: 'folder', mode } }] : [];
  });
  return { edits: edits.flat() };
}

/** `detailsId` names the snapshot too. Gives what to tell the user of the files that it could not bring. */
export async function writeSnapshot(tools: Tools, checkout: Checkout, detailsId: string): Promise<string[]> {
  const details = await readDetails(checkout, detailsId);
  if (!details) throw new Refusal('Its snapshot has expired.');
  const fresh = await tools.snapshots.take(checkout);
  // The ignored files that were copied stay, even if only an uncommitted rule ignores them.
  const changes = (await listChanges(checkout, { from: details.tree, to: fresh.tree })).filter(
    ({ name, stored }) => stored.before || !isAmongIgnored(details.ignored, name),
  );
  const write = async (plan: FilePlan): Promise<void> => {
    const entry = await writeFiles(tools, { kind: 'revert', subject: 'a new task’s files', root: checkout.root }, plan);
    // It has overwritten only what git has just checked out, so there is nothing to undo.
    await entry.discard();
  };
  const brought = changes.filter((change) => !lacksBytes(change));
  await write(await planWithout(checkout, brought, { from: details.tree, details }));
  await write(await planDetails(checkout, details, new Set(brought.map(({ oldName }) => oldName))));
  const left = changes.filter(lacksBytes).map(({ path }) => path);
  if (left.length === 0) return [];
  return [
    `A snapshot holds no file that is too large or unreadable, and no other repository’s commits, so not brought back: ${nameFiles(left)}.`,
  ];
}
