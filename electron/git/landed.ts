// Tells whether a base has some work, though under other commits, as after a squash or a rebase.
import type { Checkout } from './checkout';
import { differencesBetween } from './listing';
import { rehearse } from './merges';
import { pathOf } from './names';

/** Enough to find the few commits that could be a squash, and short enough for a command line. */
const FILES_ASKED_ABOUT = 50;
const COMMITS_TRIED = 10;

export interface OwnWork {
  /** The files as they are now, committed or not, as one commit. */
  commit: string;
  /** Where it left the base. */
  fork: string;
  /** The names of the files that differ from `fork`. There must be some. */
  files: string[];
}

function addsNothingTo(checkout: Checkout, target: string, { commit }: OwnWork): Promise<boolean> {
  const { look, store } = checkout;
  return store.remember(['adds nothing', target, commit], async () => {
    const [{ tree, conflicts }, before] = await Promise.all([
      rehearse(look, target, commit),
      look.text(['rev-parse', `${target}^{tree}`]),
    ]);
    return conflicts.length === 0 && tree === before;
  });
}

/** The base's commits since the fork by which all of the work's files have been touched, the oldest first. */
async function candidatesIn({ look }: Checkout, tip: string, { fork, files }: OwnWork): Promise<string[]> {
  const asked = files.slice(0, FILES_ASKED_ABOUT);
  const log = ['log', '--reverse', '--no-renames', '--no-show-signature', '--format=%x01%H', '--name-only', '-z'];
  const output = await look.bytes([
    ...log,
    `${fork}..${tip}`,
    '--',
    ...asked.map((name) => `:(literal)${pathOf(name)}`),
  ]);
  const untouched = new Set(asked);
  const [touchingAll, completing]: [string[], string[]] = [[], []];
  for (const entry of output.toString('latin1').split('\x01').slice(1)) {
    const [commit = '', ...names] = entry.split(/\0\n?/).filter(Boolean);
    for (const name of names) untouched.delete(name);
    if (untouched.size === 0) (names.length >= asked.length ? touchingAll : completing).push(commit);
  }
  return [...touchingAll.slice(0, COMMITS_TRIED), ...completing.slice(0, COMMITS_TRIED)];
}

/** Whether merging the work into a tip would change nothing, or would have at some commit before the base edited it further. */
export async function isWorkIn(checkout: Checkout, tips: string[], work: OwnWork): Promise<boolean> {
  for (const tip of tips.filter((each) => each !== work.fork)) {
    const candidates = await candidatesIn(checkout, tip, work);
    for (const commit of candidates.length > 0 ? new Set([tip, ...candidates]) : [])
      if (await addsNothingTo(checkout, commit, work)) return true;
  }
  return false;
}

/** Whether a tip has all the work up to a commit, in whatever form. With `needsWork`, there must be some. */
export async function hasAllOf(checkout: Checkout, tip: string, commit: string, needsWork = false): Promise<boolean> {
  const fork = await checkout.look.ask(['merge-base', tip, commit]);
  if (!fork) return false;
  const files = (await differencesBetween(checkout, fork, commit)).map(({ name }) => name);
  if (files.length === 0) return !needsWork;
  // An old git, or a partial clone, cannot tell. Landing must work there all the same.
  return isWorkIn(checkout, [tip], { commit, fork, files }).catch(() => false);
}
