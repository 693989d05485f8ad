import { join } from 'node:path';
import type { Checkout } from './checkout';
import { unfilteredIn } from './filtered-files';
import { asLines, pathOf } from './names';
import { objectsAt } from './objects';
import { privateNotesOf } from './private-files';

/** The ids of all the objects that these trees and commits are made of, without the commits' history. */
export function objectsOf({ look }: Checkout, ids: string[]): Promise<string[]> {
  const tolerant = ['--ignore-missing', '--missing=allow-any'];
  const listing = ['rev-list', '--objects', '--no-walk', '--no-object-names', ...tolerant, '--stdin'];
  return look.lines(listing, { input: asLines(ids) });
}

/** What a checkout needs in its store besides these snapshots' own objects: its submodules' states, and its notes. */
export async function extrasOf(checkout: Checkout, trees: string[]): Promise<string[]> {
  const { root, store, submodules } = checkout;
  let ids = [
    store.notesIdOf(root),
    store.notesIdOf(privateNotesOf(root)),
    ...Array.from((await unfilteredIn(checkout)).values(), ({ id }) => id),
  ];
  for (const { name } of submodules.filter(({ isNested }) => !isNested)) {
    const places = trees.map((tree) => `${tree}:${name}`);
    const commits = (await objectsAt(checkout, places)).flatMap((object) => object?.id ?? []);
    const inner = await checkout.open(join(root, pathOf(name)));
    ids = ids.concat(await objectsOf(inner, commits), await extrasOf(inner, commits));
  }
  return ids;
}
