// The steps that change the user's repository. Each runs with their hooks and signing, and gives what those printed.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { type Landed, nameFiles } from '@shared/task';
import { isInside } from '../system/files/files';
import { type Finished, findProgram, runToEnd } from '../system/processes/programs';
import { type Checkout, checkoutsOf, commitsNamed, openCheckout } from './checkout';
import type { Git } from './git';
import { rehearse } from './merges';
import { pathOf } from './names';
import { statusOf } from './worktrees';

const OUTPUT_KEPT = 200_000;
const GH_MS = 120_000;

function outputOf(...steps: Finished[]): string {
  // Hooks print to standard error, and before git prints its own result.
  return steps
    .map(({ stdout, stderr }) => stderr + stdout.toString())
    .join('')
    .trim()
    .slice(-OUTPUT_KEPT);
}

function stopped(summary: string, more: Partial<Landed> = {}): Landed {
  return { isDone: false, summary, output: '', ...more };
}

export async function commitAll(checkout: Checkout, message: string): Promise<Landed> {
  const { act, look, root } = checkout;
  const unmerged = await look.fields(['diff-files', '--name-only', '--diff-filter=U', '-z']);
  if (unmerged.length > 0) {
    const files = nameFiles([...new Set(unmerged)].map(pathOf));
    return stopped(`There are unresolved conflicts in ${files}. Nothing was committed.`, {
      request: `Resolve the conflicts in ${files}, and stage the result.`,
    });
  }
  const inner = (await checkoutsOf(checkout))
    .filter(({ dir }) => dir !== root && isInside(root, dir))
    .map(({ dir }) => relative(root, dir));
  const staged = await act.text(['write-tree']);
  // Git refuses to exclude by name what it already ignores.
  const ignored = await Promise.all(inner.map((path) => look.ask(['check-ignore', '--', path])));
  const added = await act.run([
    'add',
    '--all',
    '--',
    '.',
    ...inner.filter((_, at) => !ignored[at]).map((path) => `:(exclude,literal)${path}`),
  ]);
  const committed = added.code === 0 ? [await act.run(['commit', '--file=-'], { input: message })] : [];
  const output = outputOf(added, ...committed);
  if (committed[0]?.code === 0) return { isDone: true, summary: 'Committed.', output };
  // What the user had staged, and only that, is staged again.
  await act.text(['read-tree', '--reset', staged]);
  return stopped('Nothing was committed.', {
    output,
    request: `Committing failed with this output. Mend the cause.\n\n${output.slice(-4000)}`,
  });
}

async function mergeIn(git: Git, branch: string, base: string): Promise<Landed> {
  const merged = await git.run(['merge', '--no-edit', '-m', `Merge branch '${branch}'`, `refs/heads/${branch}`]);
  if (merged.code === 0) return { isDone: true, summary: `Merged into ${base}.`, output: outputOf(merged) };
  // A hook that refuses leaves the merge half done.
  await git.run(['merge', '--abort']);
  return stopped(`Nothing was merged into ${base}.`, { output: outputOf(merged) });
}

/** Git merges only into a branch that is checked out. */
async function mergeElsewhere({ act }: Checkout, branch: string, base: string): Promise<Landed> {
  const dir = await mkdtemp(join(tmpdir(), 'recto-merge-'));
  try {
    await act.text(['worktree', 'add', '--quiet', dir, base]);
    return await mergeIn(act.in(dir), branch, base);
  } finally {
    await act.run(['worktree', 'remove', '--force', dir]);
    await rm(dir, { recursive: true, force: true });
  }
}

/** Why the checkout that has the base cannot take a merge now, if it cannot. */
async function obstacleIn(host: Checkout, base: string): Promise<Landed | undefined> {
  const lines = await host.look.fields([
    'status',
    '--porcelain',
    '-z',
    '--untracked-files=no',
    '--ignore-submodules=dirty',
    '--no-renames',
  ]);
  const isMidway = (await commitsNamed(host, ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'])).some(Boolean);
  if (lines.length === 0 && !isMidway) return undefined;
  const what =
    lines.length > 0
      ? `uncommitted changes in ${nameFiles(lines.map((line) => pathOf(line.slice(3))))}`
      : 'a merge under way';
  return stopped(`${base} has ${what}. Nothing was merged.`, {
    request: `This branch cannot be merged, because ${base}, checked out in ${host.root}, has ${what}. Look at that work, and ask me before you commit or stash it. Discard nothing.`,
  });
}

export async function mergeIntoBase(checkout: Checkout, branch: string, base: string): Promise<Landed> {
  const { uncommitted } = await statusOf(checkout);
  if (uncommitted.length > 0) return stopped(`${nameFiles(uncommitted)} must be committed first. Nothing was merged.`);
  const [ours, theirs] = await commitsNamed(checkout, [`refs/heads/${base}`, `refs/heads/${branch}`]);
  if (!ours || !theirs) return stopped(`There is no branch ${ours ? branch : base}.`);
  const listed = (await checkoutsOf(checkout)).find((each) => each.branch === base);
  const host = listed && (await openCheckout(checkout.act.env, listed.dir));
  const obstacle = host && (await obstacleIn(host, base));
  if (obstacle) return obstacle;
  const { conflicts } = await rehearse(checkout, ours, theirs);
  if (conflicts.length > 0)
    return stopped(`It conflicts with ${base} in ${nameFiles(conflicts)}. Nothing was merged.`, {
      request: `This branch conflicts with ${base} in ${nameFiles(conflicts, 20)}. Merge ${base} into it, resolve the conflicts so that both sides' work is kept, and commit.`,
    });
  return host ? mergeIn(host.act, branch, base) : mergeElsewhere(checkout, branch, base);
}

/** Where git itself would push this branch. */
export async function remoteFor({ look }: Checkout, branch: string): Promise<string | undefined> {
  const remotes = (await look.text(['remote'])).split('\n').filter(Boolean);
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  const named = await Promise.all(keys.map((key) => look.ask(['config', '--get', key])));
  return [...named, 'origin', remotes[0]].find((name) => name && remotes.includes(name));
}

export function findGh({ act }: Checkout): Promise<string | undefined> {
  return findProgram('gh', act.env, act.dir);
}

export async function pushForReview(checkout: Checkout, branch: string, base: string | undefined): Promise<Landed> {
  const { act } = checkout;
  const remote = await remoteFor(checkout, branch);
  if (!remote) return stopped('This repository has no remote to push to.');
  const pushed = await act.run(['push', '--set-upstream', '--', remote, `refs/heads/${branch}:refs/heads/${branch}`]);
  if (pushed.code !== 0) return stopped(`Nothing was pushed to ${remote}.`, { output: outputOf(pushed) });
  const gh = await findGh(checkout);
  if (!gh)
    return {
      isDone: true,
      summary: `Pushed to ${remote}. With gh installed, Recto would also open the pull request.`,
      output: outputOf(pushed),
    };

  const args = ['pr', 'create', '--fill', '--head', branch, ...(base ? ['--base', base] : [])];
  const opened = await runToEnd(gh, args, {
    env: { ...act.env, GH_PROMPT_DISABLED: '1' },
    cwd: act.dir,
    timeoutMs: GH_MS,
    isDetached: true,
  });
  // For a branch that has one already, gh fails and gives its address.
  const url = /https:\/\/\S+\/pull\/\d+/.exec(outputOf(opened))?.[0];
  const outcome =
    opened.code === 0
      ? 'and opened a pull request'
      : url
        ? 'for its open pull request'
        : 'but no pull request was opened';
  return {
    isDone: opened.code === 0 || url !== undefined,
    summary: `Pushed to ${remote}, ${outcome}.`,
    output: outputOf(pushed, opened),
    url,
  };
}
