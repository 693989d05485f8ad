// The acts that reach a remote.
import type { Landed, PushOrder } from '@shared/landing';
import { asAlternates, type Checkout, commitsNamed } from '../git/checkout';
import type { Git } from '../git/git';
import { type Comparison, TREES } from '../git/listing';
import { findGh, remoteFor } from '../git/remotes';
import { type Act, gitFor } from './acts';
import { refusedByGit, unfitToLand, unsharedSubmoduleStop } from './landing-checks';
import { stopped } from './tools';

const NOTHING = 'Nothing was pushed.';
const ASKING_MS = 10_000;

async function obstacleTo(
  checkout: Checkout,
  { branch, commit, remote, base, accepted }: PushOrder,
): Promise<Landed | undefined> {
  const [[tip], remoteNow, bases] = await Promise.all([
    commitsNamed(checkout, [`refs/heads/${branch}`]),
    remoteFor(checkout, branch),
    commitsNamed(
      checkout,
      base ? [`refs/heads/${base}`, `refs/remotes/${remote}/${base}`] : [`refs/remotes/${remote}/${branch}`],
    ),
  ]);
  if (!remoteNow) return stopped('This repository has no remote to push to.');
  if (tip !== commit || remoteNow !== remote)
    return stopped(`${tip === commit ? 'Its remote' : branch} has changed since this opened. ${NOTHING}`);
  const fork = await checkout.look.ask(['merge-base', commit, ...bases.filter((each) => each !== undefined)]);
  if (!fork) return undefined;
  return (
    (await unfitToLand(checkout, { parents: [fork], tree: commit, accepted }, NOTHING)) ??
    unsharedSubmoduleStop(checkout, { from: fork, to: commit, accepted }, NOTHING)
  );
}

/** A push that was stopped or cut off may have arrived all the same, so the remote is asked. */
async function failedPush(act: Act, git: Git, { branch, commit, remote }: PushOrder): Promise<Landed> {
  const { output, isStopped } = act;
  if (/^ ! \[rejected\].*\((fetch first|non-fast-forward)\)/m.test(output))
    return stopped(`${branch} on ${remote} has commits that this one lacks. Pull them first. ${NOTHING}`, { output });
  const ref = `refs/heads/${branch}`;
  const address = (await git.ask(['remote', 'get-url', '--push', '--', remote])) ?? remote;
  const listed = await git.ask(['ls-remote', '--', address, ref], { timeoutMs: ASKING_MS });
  if (listed?.split('\n').includes(`${commit}\t${ref}`)) {
    // As git does after a push. By this an undo knows that the commit has left this machine.
    await git.run(['update-ref', '-m', 'update by push', `refs/remotes/${remote}/${branch}`, commit]);
    return stopped(`${isStopped ? 'Stopped' : 'Git failed'}, but the push had arrived: ${remote} has this commit.`, {
      output,
    });
  }
  if (listed === undefined)
    return refusedByGit(act, `${remote} does not answer, so it is not known whether the push arrived.`);
  return refusedByGit(
    act,
    isStopped
      ? `${remote} does not have this commit now. If it was still checking the push, it may yet accept it.`
      : `Nothing was pushed to ${remote}.`,
  );
}

export async function pushForReview(act: Act, checkout: Checkout, order: PushOrder): Promise<Landed> {
  const { branch, commit, remote, base } = order;
  const obstacle = await obstacleTo(checkout, order);
  if (obstacle) return obstacle;
  const git = await gitFor(checkout);
  // By its id, so that a commit which the agent makes meanwhile stays here.
  if (!(await act.run(git, ['push', '--', remote, `${commit}:refs/heads/${branch}`])))
    return failedPush(act, git, order);
  await git.run(['config', `branch.${branch}.remote`, remote]);
  await git.run(['config', `branch.${branch}.merge`, `refs/heads/${branch}`]);
  const program = await findGh(checkout);
  if (!program) {
    const summary = `Pushed to ${remote}. With gh installed, Recto would also open the pull request.`;
    return { isDone: true, summary, output: act.output };
  }

  const gh = { program, dir: git.dir, env: { ...git.env, GH_PROMPT_DISABLED: '1' } };
  const pushed = act.output;
  const isOpened = await act.run(gh, ['pr', 'create', '--fill', '--head', branch, ...(base ? ['--base', base] : [])]);
  // For a branch that has one already, gh fails and gives its address.
  const url = /https:\/\/\S+\/pull\/\d+/.exec(act.output.replace(pushed, ''))?.[0];
  const outcome = isOpened
    ? 'and opened a pull request'
    : url
      ? 'for its open pull request'
      : 'but no pull request was opened';
  return {
    isDone: isOpened || url !== undefined,
    summary: `Pushed to ${remote}, ${outcome}.`,
    output: act.output,
    url,
  };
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
