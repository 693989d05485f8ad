// The lists of the checkouts that were last looked at, so that going back to one finds its files at once.
import type { Tab } from '@shared/app-state';
import { PathIndex } from '../ui/path-index';
import { request } from './bridge';

/** A list of 50,000 files takes about 10 MiB. */
const LISTS_KEPT = 2;

/** The one that was read last comes last. */
const lists = new Map<string, { key: string; index: PathIndex }>();

export function lastFilesOf({ checkout }: Pick<Tab, 'checkout'>): PathIndex | undefined {
  return lists.get(checkout)?.index;
}

/** Asks git again. It gives the same index for as long as the list is the same. */
export async function listFilesOf({ id, checkout }: Pick<Tab, 'id' | 'checkout'>): Promise<PathIndex> {
  const known = lists.get(checkout);
  const { key, paths } = await request('browsing.list', { id, known: known?.key });
  const index = known && paths === undefined ? known.index : new PathIndex(paths ? paths.split('\0') : []);
  lists.delete(checkout);
  lists.set(checkout, { key, index });
  for (const old of [...lists.keys()].slice(0, -LISTS_KEPT)) lists.delete(old);
  return index;
}
