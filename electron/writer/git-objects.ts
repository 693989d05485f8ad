// Keeps commits where `git gc` cannot take them, and gives the repository back what an entry has kept.
import type { Checkout } from '../git/checkout';
import type { Git } from '../git/git';
import { asLines } from '../git/names';
import type { Entry } from './journal';
import type { Kept } from './kept-bytes';

/** What `tips` have and `others` lack, as a git pack. */
export function packOf({ look }: Checkout, tips: string[], others: string[]): Promise<Buffer> {
  const input = asLines([...tips, ...others.map((other) => `^${other}`)]);
  const args = ['pack-objects', '--revs', '--stdout', '--quiet', '--missing=allow-any'];
  return look.bytes(args, { input });
}

export async function keepPack(entry: Entry, checkout: Checkout, tips: string[], others: string[]): Promise<Kept> {
  return entry.kept.add(await packOf(checkout, tips, others));
}

export async function restoreObjects(entry: Entry, git: Git): Promise<void> {
  const { commits, staged } = entry.record;
  if (commits) await git.bytes(['unpack-objects', '-q'], { input: await entry.kept.read(commits) });
  for (const file of staged) await git.bytes(['hash-object', '-w', '--stdin'], { input: await entry.kept.read(file) });
}
