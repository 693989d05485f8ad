// The acts that reach a remote.
import type { Landed, Overwrite, PushOrder } from '@shared/landing';
import { asAlternates, type Checkout, commitsNamed, isAncestor } from '../git/checkout';
import type { Git } from '../git/git';
import { type Comparison, TREES } from '../git/listing';
import { pushTargetOf, trackingRefOf, withoutCredentials } from '../git/remotes';
import { remotesOf } from '../git/upstream';
import { type Act, gitFor } from './acts';
import { refusedByGit, unfitToLand, unsharedSubmoduleStop } from './landing-checks';
import { stopped } from './tools';

const NOTHING = 'Nothing was pushed.';
const ASKING_MS = 10_000;
const DROPPED_NAMED = 20;
/** Stands for a fork's address, which may hold a password and so is kept off the command line. */
const FORK = 'recto-fork';

/** The way to a remote's branch. */
interface Route {
  git: Git;
  /** What git calls the remote. */
  name: string;
  ref: string;
}

async function obstacleTo(checkout: Checkout, order: PushOrder): Promise<Landed | undefined> {
  const { branch, commit, remote, remoteBranch = branch, base, accepted } = order;
  const [tip, ...bases] = await commitsNamed(checkout, [
    `refs/heads/${branch}`,
    ...(base ? [`refs/heads/${base}`] : []),
    trackingRefOf({ remote, branch: base ?? remoteBranch }),
  ]);
  if (tip !== commit) return stopped(`${branch} has changed since this opened. ${NOTHING}`);
  const fork = await checkout.look.ask(['merge-base', commit, ...bases.filter((each) => each !== undefined)]);
  if (!fork) return undefined;
  return (
    (await unfitToLand(checkout, { parents: [fork], tree: commit, accepted }, NOTHING)) ??
    unsharedSubmoduleStop(checkout, { from: fork, to: commit, accepted }, NOTHING)
  );
}

/** A remote may be fetched from one address and pushed to at another. */
async function atPushAddress({ git, name, ref }: Route): Promise<Route> {
  const address = name !== FORK && (await git.ask(['remote', 'get-url', '--push', '--', name]));
  return {
    git: address ? git.withSettings({ [`remote.${FORK}.url`]: address }) : git,
    name: address ? FORK : name,
    ref,
  };
}

/** Empty if the remote has no such branch, and undefined if it does not answer. */
async function tipAt({ git, name, ref }: Route): Promise<string | undefined> {
  const listed = await git.ask(['ls-remote', '--', name, ref], { timeoutMs: ASKING_MS });
  const line = listed?.split('\n').find((each) => each.endsWith(`\t${ref}`));
  return listed === undefined ? undefined : (line?.split('\t')[0] ?? '');
}

/** It fetches into no ref, since that would weaken the lease of the user's own next `--force-with-lease`. */
async function overwriteOf(
  act: Act,
  checkout: Checkout,
  { git, name, ref }: Route,
  { commit, replaces }: Pick<Overwrite, 'commit' | 'replaces'>,
): Promise<Overwrite | undefined> {
  const quietly = ['--quiet', '--no-write-fetch-head', '--no-auto-gc', '--no-recurse-submodules', '--no-tags'];
  const [isHere] = await commitsNamed(checkout, [replaces]);
  if (!isHere) await act.run(git, ['fetch', ...quietly, '--refmap=', '--', name, ref]);
  const range = [`${commit}..${replaces}`, '--'];
  const log = ['log', '-z', '--no-show-signature', '--encoding=UTF-8', '--format=%H%n%an%n%s'];
  const [count, listed] = await Promise.all([
    checkout.look.ask(['rev-list', '--count', ...range]),
    checkout.look.ask([...log, `--max-count=${DROPPED_NAMED}`, ...range]),
  ]);
  if (!listed) return undefined;
  const entries = listed.split('\0').filter(Boolean);
  const dropped = entries
    .map((entry) => entry.split('\n'))
    .map(([id = '', author = '', subject = '']) => ({ commit: id, author, subject }));
  return { commit, replaces, count: Number(count), dropped };
}

async function rejectedPush(
  act: Act,
  checkout: Checkout,
  route: Route,
  order: PushOrder,
  tip?: string,
): Promise<Landed> {
  const { branch, commit, remote, remoteBranch = branch, base, replaces } = order;
  const { output } = act;
  const theirs = `${remoteBranch} on ${remote}`;
  const overwrite = tip ? await overwriteOf(act, checkout, route, { commit, replaces: tip }) : undefined;
  if (tip && (await isAncestor(checkout, commit, tip)))
    return stopped(`${theirs} has this commit already, and later ones. ${NOTHING}`);
  const lacks = replaces ? 'has changed since its commits were listed' : 'has commits that this one lacks';
  const request = `${theirs} has commits that ${branch} lacks, so it cannot be pushed. Bring them in, and do not force the push.`;
  // A branch with no base of its own is one that others build on, such as main.
  if (!overwrite || !base || (base === remoteBranch && remoteBranch === branch))
    return stopped(`${theirs} ${lacks}. Pull them first. ${NOTHING}`, { output, request });
  return stopped(`${theirs} ${lacks}. ${NOTHING}`, { request, overwrite });
}

/** A push that was stopped or cut off may have arrived all the same, so the remote is asked. */
async function failedPush(act: Act, checkout: Checkout, pushed: Route, order: PushOrder): Promise<Landed> {
  const { branch, commit, remote, remoteBranch = branch } = order;
  const { output, isStopped } = act;
  const route = await atPushAddress(pushed);
  const tip = await tipAt(route);
  if (/^ ! \[rejected\].*\((fetch first|non-fast-forward|stale info)\)/m.test(output))
    return rejectedPush(act, checkout, route, order, tip);
  if (tip === commit) {
    // As git does after a push. By this an undo knows that the commit has left this machine.
    const noted = trackingRefOf({ remote, branch: remoteBranch });
    if (pushed.name !== FORK) await pushed.git.run(['update-ref', '-m', 'update by push', noted, commit]);
    return stopped(`${isStopped ? 'Stopped' : 'Git failed'}, but the push had arrived: ${remote} has this commit.`, {
      output,
    });
  }
  if (tip === undefined)
    return refusedByGit(act, `${remote} does not answer, so it is not known whether the push arrived.`);
  if (isStopped)
    return refusedByGit(
      act,
      `${remote} does not have this commit now. If it was still checking the push, it may yet accept it.`,
    );
  const advice = pushed.name === FORK ? ' To take a push, the owner of a fork has to allow edits by maintainers.' : '';
  return refusedByGit(act, `Nothing was pushed to ${remote}.${advice}`);
}

export async function pushForReview(act: Act, checkout: Checkout, order: PushOrder): Promise<Landed> {
  const { branch, commit, remote, remoteBranch = branch, replaces } = order;
  const target = pushTargetOf(checkout, branch);
  if (!target) return stopped('This repository has no remote to push to.');
  if (withoutCredentials(target.remote) !== remote || target.branch !== remoteBranch)
    return stopped(`Its remote has changed since this opened. ${NOTHING}`);
  const obstacle = await obstacleTo(checkout, order);
  if (obstacle) return obstacle;
  const isNamed = remotesOf(checkout).includes(target.remote);
  const git = (await gitFor(checkout)).withSettings(isNamed ? {} : { [`remote.${FORK}.url`]: target.remote });
  const [name, ref] = [isNamed ? remote : FORK, `refs/heads/${remoteBranch}`];
  const lease = replaces ? [`--force-with-lease=${ref}:${replaces}`] : [];
  // By its id, so that a commit which the agent makes meanwhile stays here.
  if (!(await act.run(git, ['push', ...lease, '--', name, `${commit}:${ref}`]))) {
    const landed = await failedPush(act, checkout, { git, name, ref }, order);
    return { ...landed, output: withoutCredentials(landed.output) };
  }
  if (isNamed) {
    await git.run(['config', `branch.${branch}.remote`, remote]);
    await git.run(['config', `branch.${branch}.merge`, ref]);
  }
  return { isDone: true, summary: `Pushed to ${remote}.`, output: withoutCredentials(act.output) };
}

/** Has a partial clone download what these comparisons need, which git does when it is asked for their sizes. */
export async function fetchFor(act: Act, checkout: Checkout, comparisons: Comparison[]): Promise<void> {
  const variables = { GIT_ALTERNATE_OBJECT_DIRECTORIES: asAlternates([checkout.store.folder]) };
  const git = (await gitFor(checkout)).withVariables(variables);
  for (const { from, to } of comparisons)
    if (!(await act.run(git, [...TREES, '--shortstat', from, to])) && !act.isStopped) {
      const cause = act.output
        .split('\n')
        .find((line) => line.startsWith('fatal: '))
        ?.slice('fatal: '.length);
      throw new Error(`The missing files could not be fetched: ${cause ?? act.output}`);
    }
}
