// Puts what git says when it fails into words that name the cause.
import type { Finished } from '../system/processes/programs';

const DISK_FULL = /No space left on device|Out of diskspace|Disk quota exceeded/i;
const DAMAGED_OBJECT =
  /object file .* is empty|loose object .* is corrupt|corrupt loose object|unable to unpack \w+ header/;
const NOT_FETCHED = /from promisor remote|lazy fetching disabled/;

/** A damaged snapshot was found and dropped, so the same work will succeed if it is done again. */
export class DamagedSnapshot extends Error {}

/** A partial clone has not downloaded something that the work needs. */
export class NotFetched extends Error {}

export function tellsOfFullDisk(output: string): boolean {
  return DISK_FULL.test(output);
}

export function tellsOfDamage(output: string): boolean {
  return DAMAGED_OBJECT.test(output);
}

export function gitFailure(args: string[], { stderr, ending }: Pick<Finished, 'stderr' | 'ending'>): Error {
  if (tellsOfFullDisk(stderr)) return Object.assign(new Error('The disk is full.'), { code: 'ENOSPC' });
  if (NOT_FETCHED.test(stderr))
    return new NotFetched('This repository is a partial clone, and has not downloaded the files that this needs.');
  const lines = stderr.trim().split('\n');
  const line = lines.find((each) => /^(fatal|error): /.test(each)) ?? lines.at(-1);
  const cause = line?.replace(/^(fatal|error): /, '') || `it ${ending}`;
  if (tellsOfDamage(stderr)) return new Error(`The repository is damaged (${cause}). Run "git fsck" in it.`);
  return new Error(`git ${args[0]} failed: ${cause}`);
}
