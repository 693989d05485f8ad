// What stops a commit, a merge and a push alike.
import type { Landed } from '@shared/landing';
import { nameFiles } from '@shared/task';
import type { Checkout } from '../git/checkout';
import { tellsOfFullDisk } from '../git/failures';
import { differencesBetween } from '../git/listing';
import { pathOf } from '../git/names';
import { filesWithMarkers, newNestedRepositories } from '../git/unfinished';
import type { Act } from './acts';
import { stopped } from './tools';

export const FILES_IN_REQUEST = 20;

/** A stop that the user may overrule, for the files that they have not `accepted` already. */
export function doubtAbout(
  names: string[],
  accepted: string[],
  describe: (files: string) => { summary: string; request: string },
): Landed | undefined {
  const doubtful = names.map(pathOf).filter((path) => !accepted.includes(path));
  if (doubtful.length === 0) return undefined;
  const { summary, request } = describe(nameFiles(doubtful, FILES_IN_REQUEST));
  return stopped(summary, { request, doubtful });
}

export function nestedRepositoryStop(names: string[], nothingDone: string): Landed | undefined {
  if (names.length === 0) return undefined;
  const folders = nameFiles(names.map(pathOf));
  return stopped(
    `${folders} has a .git of its own, so git would record none of its files. ${nothingDone} Delete that .git, make it a submodule, or have git ignore it.`,
    {
      request: `${folders} is a git repository of its own, so its files cannot be committed here. If they belong to this project, remove its .git and add them as plain files. Ask me first if it has commits worth keeping.`,
    },
  );
}

/** Why `tree`, which would follow `parents`, is not fit to land. `nothingDone` is as in "Nothing was merged." */
export async function unfitToLand(
  checkout: Checkout,
  { parents, tree, accepted }: { parents: string[]; tree: string; accepted: string[] },
  nothingDone: string,
): Promise<Landed | undefined> {
  const starts = parents.length > 0 ? parents : [checkout.emptyTree];
  const [marked, [nested = [], ...others]] = await Promise.all([
    filesWithMarkers(checkout, starts, tree),
    Promise.all(starts.map((parent) => newNestedRepositories(checkout, parent, tree))),
  ]);
  const newToAll = nested.filter((name) => others.every((names) => names.includes(name)));
  return (
    nestedRepositoryStop(newToAll, nothingDone) ??
    doubtAbout(marked, accepted, (files) => ({
      summary: `There are conflict markers in ${files}. ${nothingDone}`,
      request: `There are conflict markers in ${files}. Resolve those conflicts so that both sides' work is kept.`,
    }))
  );
}

/** Whoever gets a commit needs its submodules' commits too, and those that were made in this checkout are only here. */
export async function unsharedSubmoduleStop(
  checkout: Checkout,
  { from, to, accepted }: { from: string; to: string; accepted: string[] },
  nothingDone: string,
): Promise<Landed | undefined> {
  const names: string[] = [];
  for (const { name, after } of checkout.submodules.length > 0 ? await differencesBetween(checkout, from, to) : []) {
    const variables = { GIT_DIR: checkout.submodules.find((each) => each.name === name)?.gitDir ?? '' };
    const unshared = ['rev-list', '--max-count=1', after?.id ?? '', '--not', '--remotes', '--tags'];
    if (after && variables.GIT_DIR && (await checkout.look.ask(unshared, { variables }))) names.push(name);
  }
  return doubtAbout(names, accepted, (folders) => ({
    summary: `The submodule ${folders} is at a commit that is on no remote, so no other checkout could get it. ${nothingDone} Push it there first.`,
    request: `The submodule ${folders} is at a commit that is on no remote, so this branch cannot land. Ask me where to push it.`,
  }));
}

/** For an act that git did not carry out. */
export function refusedByGit(act: Act, nothingDone: string, request?: string): Landed {
  const { output, isStopped } = act;
  if (isStopped) return stopped(`Stopped. ${nothingDone}`, { output });
  if (tellsOfFullDisk(output))
    return stopped(`The disk is full. ${nothingDone} Free some room, and try again.`, { output });
  return stopped(`Git or a hook refused. ${nothingDone}`, {
    output,
    request: request && `${request}\n\n${output.slice(-4000)}`,
  });
}
