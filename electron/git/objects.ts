// Reads and makes git objects. What is made goes to the snapshot store, and never to the repository.
import { LIMITS } from '@shared/limits';
import type { Checkout } from './checkout';
import { gitFailure } from './failures';
import { asFields, asLines, quoted } from './names';

/** Fixed, so that the same snapshot gives the same commit, and so that the user need have set no name. */
const SNAPSHOT_TIME = '4000000000 +0000';
const AUTHOR = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Recto'],
    [`GIT_${role}_EMAIL`, 'recto@localhost'],
    [`GIT_${role}_DATE`, `@${SNAPSHOT_TIME}`],
  ]),
);

export interface TreeEntry {
  name: string;
  /** With none, the name is removed. */
  version?: { mode: string; id: string };
}

/** The object that each id or `tree:name` stands for, if it is there. */
export async function objectsAt(
  { look }: Checkout,
  places: string[],
): Promise<({ id: string; type: string; bytes: number } | undefined)[]> {
  if (places.length === 0) return [];
  const input = asLines(places.map((place) => place.replaceAll('\n', ' ')));
  const lines = await look.lines(['cat-file', '--batch-check'], { input });
  return lines.map((line) => {
    const [, id, type = '', bytes] = /^([0-9a-f]+) (\w+) (\d+)$/.exec(line) ?? [];
    return id ? { id, type, bytes: Number(bytes) } : undefined;
  });
}

/** By id. One that is not there is left out. */
export async function readBlobs({ look }: Checkout, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const output = await look.bytes(['cat-file', '--batch'], { input: asLines([...new Set(ids)]) });
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size) blobs.set(id, output.subarray(start, start + Number(size)));
    at = size ? start + Number(size) + 1 : start;
  }
  return blobs;
}

export async function readBlob({ look }: Checkout, id: string): Promise<Buffer> {
  const args = ['cat-file', 'blob', id];
  const finished = await look.run(args, { maxBytes: LIMITS.reviewFileBytes });
  if (finished.stdout.length > LIMITS.reviewFileBytes) throw new Error('That file is too large to show.');
  if (finished.code !== 0) throw gitFailure(args, finished);
  return finished.stdout;
}

export function storeBlob({ look }: Checkout, input: Uint8Array | string): Promise<string> {
  return look.text(['hash-object', '-w', '--stdin'], { input });
}

/** Stores files of the checkout, and gives their ids. With `isExact`, not even their line ends are converted. */
export async function storeFiles({ look }: Checkout, names: string[], { isExact = false } = {}): Promise<string[]> {
  if (names.length === 0) return [];
  const args = ['hash-object', '-w', ...(isExact ? ['--no-filters'] : []), '--stdin-paths'];
  return look.lines(args, { input: asLines(names.map(quoted)) });
}

/** A tree with no folders. */
export function flatTree({ look }: Checkout, entries: TreeEntry[]): Promise<string> {
  const fields = entries.flatMap(({ name, version }) => (version ? `${version.mode} blob ${version.id}\t${name}` : []));
  return look.text(['mktree', '-z'], { input: asFields(fields) });
}

/** For `git update-index --index-info`. */
export function asIndexInfo({ emptyTree }: Checkout, entries: TreeEntry[]): Buffer {
  return asFields(entries.map(({ name, version }) => `${version?.mode ?? 0} ${version?.id ?? emptyTree}\t${name}`));
}

/** A tree like `tree`, but for these entries. */
export async function editTree(checkout: Checkout, tree: string, entries: TreeEntry[]): Promise<string> {
  if (entries.length === 0) return tree;
  const { look, store } = checkout;
  return store.remember(['edit', tree, entries], async () => {
    const index = await store.newIndex();
    const git = look.withVariables({ GIT_INDEX_FILE: index });
    try {
      await git.bytes(['read-tree', tree]);
      await git.bytes(['update-index', '--replace', '-z', '--index-info'], { input: asIndexInfo(checkout, entries) });
      return await git.text(['write-tree', '--missing-ok']);
    } finally {
      await store.removeIndex(index);
    }
  });
}

/** A snapshot as a commit, which is kept with the snapshots and is on no branch. */
export function asCommit({ look, store }: Checkout, tree: string, parents: string[]): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', '-m', 'Snapshot', ...parents.flatMap((parent) => ['-p', parent]), tree];
  return store.remember(args, () => look.text(args, { variables: AUTHOR }));
}

/** For a commit that `asCommit` made, the real one that it stands on. For any other, itself. Undefined if it is not there. */
export async function realCommitOf(checkout: Checkout, id: string): Promise<string | undefined> {
  const text = (await readBlobs(checkout, [id])).get(id)?.toString();
  if (!text?.includes(`\nauthor Recto <recto@localhost> ${SNAPSHOT_TIME}\n`)) return text && id;
  return /\nparent (\w+)/.exec(text)?.[1];
}

/** False once our sweep, or the repository's own `gc`, has taken it. */
export async function isKept({ look }: Checkout, tree: string): Promise<boolean> {
  return (await look.run(['cat-file', '-e', tree])).code === 0;
}
