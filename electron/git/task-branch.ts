// Which branch a new task gets, and where its worktree goes.
import { join } from 'node:path';
import { isBranchName } from '@shared/branch-name';
import { Refusal, UsageError } from '@shared/errors';
import { exists } from '../system/files/files';
import { type Checkout, checkoutsOf, commitsNamed, type ListedCheckout } from './checkout';
import { NotKnown } from './task-base';
import { remotesOf, type Upstream, upstreamOf } from './upstream';

/** Of up to four bytes each, and a file's name holds 255. */
const FOLDER_CHARACTERS = 60;

/** A branch that a task could take up. */
export interface ExistingBranch {
  /** Its local name. */
  name: string;
  commit: string;
  /** Present if only this remote has it. */
  follows?: Upstream;
}

export function checkBranchName(branch: string): void {
  if (!isBranchName(branch)) throw new UsageError(`"${branch}" is not a name that git takes for a branch.`);
}

/** Beside the repository, where its own tools will not take the copies for source. `all` are its checkouts. */
function worktreeAmong(all: ListedCheckout[], branch: string): string {
  const characters = [...branch.replace(/[/"<>|]/g, '-')];
  // A long name loses its middle, since its end tells it from its like.
  characters.splice(FOLDER_CHARACTERS / 2, characters.length - FOLDER_CHARACTERS);
  const folder = characters.join('');
  return join(`${all[0]?.dir}.worktrees`, folder);
}

export async function worktreeFor(checkout: Checkout, branch: string): Promise<string> {
  return worktreeAmong(await checkoutsOf(checkout), branch);
}

/** `wanted`, with a number after it if a branch, a remote's branch or a folder has that name, or it is reserved. */
export async function freeBranchName(
  checkout: Checkout,
  wanted: string,
  isReserved: (name: string) => boolean = () => false,
): Promise<string> {
  const places = ['refs/heads/', ...remotesOf(checkout).map((remote) => `refs/remotes/${remote}/`)];
  const patterns = places.flatMap((place) => [`${place}${wanted}*`, `${place}${wanted}*/**`]);
  const [refs, all] = await Promise.all([
    checkout.look.lines(['for-each-ref', '--format=%(refname)', ...patterns]),
    checkoutsOf(checkout),
  ]);
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted}-${count}`;
    // Git can have no branch "fix" beside "fix/tax".
    const isTaken = refs.some((ref) => places.some((place) => `${ref}/`.startsWith(`${place}${name}/`)));
    if (!isTaken && !(await exists(worktreeAmong(all, name))) && !isReserved(name)) return name;
  }
}

/** The remote's branch that a name such as "origin/fix-tax" spells out. */
export function remoteBranchIn(checkout: Checkout, name: string): Upstream | undefined {
  const remote = remotesOf(checkout).find((each) => name.startsWith(`${each}/`));
  return remote === undefined ? undefined : { remote, branch: name.slice(remote.length + 1), name };
}

/** The branch that `given` names, here or on a remote: "fix-tax" or "origin/fix-tax". Undefined if it would be new. */
export async function findBranch(checkout: Checkout, given: string): Promise<ExistingBranch | undefined> {
  const spelt = remoteBranchIn(checkout, given);
  const candidates = spelt
    ? [spelt]
    : remotesOf(checkout).map((remote) => ({ remote, branch: given, name: `${remote}/${given}` }));
  const [own, namesake, ...tips] = await commitsNamed(checkout, [
    `refs/heads/${given}`,
    `refs/heads/${spelt?.branch ?? given}`,
    ...candidates.map(({ name }) => `refs/remotes/${name}`),
  ]);
  if (own) return { name: given, commit: own };
  const found = candidates.flatMap((follows, at) => {
    const commit = tips[at];
    return commit ? { name: follows.branch, commit, follows } : [];
  });
  if (spelt && found.length === 0)
    throw new NotKnown(`The remote ${spelt.remote} has no branch named ${spelt.branch}.`);
  if (spelt && namesake) {
    if (upstreamOf(checkout, spelt.branch)?.name === given) return { name: spelt.branch, commit: namesake };
    throw new Refusal(`The name ${spelt.branch} is in use, by a branch here that does not follow ${given}.`);
  }
  const preferred = found.find(({ follows }) => follows.remote === checkout.settings.get('checkout.defaultremote'));
  if (found.length > 1 && !preferred)
    throw new Refusal(
      `Several remotes have a branch of that name. Give one of: ${found.map(({ follows }) => follows.name).join(', ')}.`,
    );
  return preferred ?? found[0];
}

/** Throws if the branch is checked out, or its folder is taken. Gives that folder. */
export async function freeWorktreeFor(all: ListedCheckout[], branch: string): Promise<string> {
  const holder = all.find((each) => each.branch === branch);
  if (holder)
    throw new Refusal(
      `A branch named ${branch} already exists, and is in use: it is checked out in ${holder.dir}. Choose another name.`,
    );
  const top = worktreeAmong(all, branch);
  if (await exists(top)) throw new Refusal(`${top} already exists. Choose another name for the branch.`);
  return top;
}
