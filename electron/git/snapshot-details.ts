import { readdir } from 'node:fs/promises';
import { z } from 'zod';
import type { Checkout } from './checkout';
import { ignoredIn, isLeftUnread } from './dirty-files';
import { permissionsOf, stampOf, statsOf } from './file-stats';
import { namesFilteredIn } from './filtered-files';
import { fileAt } from './names';
import { flatTree, storeBlob, storeFiles } from './objects';
import { notePrivateFiles, privateFilesIn } from './private-files';
import type { Snapshot } from './snapshots';

const LISTING = 'listing.json';

const Listing = z.object({
  /** The snapshot that these are the details of. */
  tree: z.string(),
  /** The blobs that hold, byte for byte, the files that the repository cannot give back. */
  exact: z.array(z.tuple([z.string(), z.string()])),
  /** The permissions of the `exact` files, of untracked folders, and of tracked files and folders that are private. */
  permissions: z.array(z.tuple([z.string(), z.int()])),
  /** A folder has a "/" after its name. */
  ignored: z.array(z.string()),
});
type Lists = Omit<z.infer<typeof Listing>, 'tree'>;

export interface Details {
  tree: string;
  exact: Map<string, string>;
  permissions: Map<string, number>;
  ignored: Set<string>;
}

/** Empty ones too, which git never lists by themselves. */
async function untrackedFoldersIn({ root, look }: Checkout, ignored: Set<string>): Promise<Lists['permissions']> {
  const untracked = await look.fields(['ls-files', '--others', '--exclude-standard', '--directory', '-z']);
  const names = untracked.filter((name) => name.endsWith('/')).map((name) => name.slice(0, -1));
  const found: Lists['permissions'] = [];
  for (const name of names) {
    const stats = await statsOf(root, name);
    if (!stats) continue;
    found.push([name, permissionsOf(stats)]);
    const entries = await readdir(fileAt(root, name), { withFileTypes: true, encoding: 'latin1' }).catch(() => []);
    if (ignored.has(`${name}/`) || entries.some((entry) => entry.name === '.git')) continue;
    for (const entry of entries) if (entry.isDirectory()) names.push(`${name}/${entry.name}`);
  }
  return found;
}

async function exactFilesIn(checkout: Checkout, { files }: Snapshot): Promise<Omit<Lists, 'ignored'>> {
  const { root } = checkout;
  const dirty = new Set(files.map(({ name }) => name));
  const filtered = (await namesFilteredIn(checkout, { files, at: 0 })).filter((name) => !dirty.has(name));
  const clean = await Promise.all(filtered.map(async (name) => ({ name, stats: await statsOf(root, name) })));
  const read = [];
  for (const file of [...files, ...clean])
    if (file.stats?.isFile() && !(await isLeftUnread(root, file))) read.push({ name: file.name, stats: file.stats });
  const names = read.map(({ name }) => name);
  const ids = await storeFiles(checkout, names, { isExact: true });
  const now = await Promise.all(names.map((name) => statsOf(root, name)));
  return {
    // A file that was written meanwhile is no longer the one in the snapshot.
    exact: read.flatMap(({ name, stats }, at) => (stampOf(now[at]) === stampOf(stats) ? [[name, ids[at] ?? '']] : [])),
    permissions: read.map(({ name, stats }) => [name, permissionsOf(stats)]),
  };
}

async function listsOf(checkout: Checkout, snapshot: Snapshot): Promise<Lists> {
  const ignoring = ignoredIn(checkout);
  const [ignored, { exact, permissions }, privateFiles, folders] = await Promise.all([
    ignoring,
    exactFilesIn(checkout, snapshot),
    notePrivateFiles(checkout, snapshot.files).then(() => privateFilesIn(checkout)),
    ignoring.then((names) => untrackedFoldersIn(checkout, new Set(names))),
  ]);
  const lists = { exact, ignored, permissions: [...privateFiles, ...folders, ...permissions] };
  for (const submodule of snapshot.submodules) {
    const inner = await listsOf(submodule.checkout, submodule.snapshot);
    const inside = <T>([name, value]: [string, T]): [string, T] => [`${submodule.name}/${name}`, value];
    lists.exact = lists.exact.concat(inner.exact.map(inside));
    lists.permissions = lists.permissions.concat(inner.permissions.map(inside));
    lists.ignored = lists.ignored.concat(inner.ignored.map((name) => `${submodule.name}/${name}`));
  }
  return lists;
}

/** Call it as soon as the snapshot is taken. Gives the id of a tree that holds the details, to be kept beside it. */
export async function takeDetails(checkout: Checkout, snapshot: Snapshot): Promise<string> {
  const lists = await listsOf(checkout, snapshot);
  const listing = await storeBlob(checkout, JSON.stringify({ tree: snapshot.tree, ...lists }));
  const blobs = [[LISTING, listing], ...lists.exact.map(([, id], at) => [String(at), id])];
  return flatTree(
    checkout,
    blobs.map(([name = '', id = '']) => ({ name, version: { mode: '100644', id } })),
  );
}

/** Undefined if they have expired. */
export async function readDetails(
  { look, root, store }: Checkout,
  id: string | undefined,
): Promise<Details | undefined> {
  if (!id) return undefined;
  return store.rememberLatest(`details ${root}`, [id], async () => {
    const text = await look.ask(['cat-file', 'blob', `${id}:${LISTING}`]);
    if (text === undefined) return undefined;
    const { tree, exact, permissions, ignored } = Listing.parse(JSON.parse(text));
    return { tree, exact: new Map(exact), permissions: new Map(permissions), ignored: new Set(ignored) };
  });
}
