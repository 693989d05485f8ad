// Which steps a checkout's work can take next, and what each asks of the core.
import type { Landed, Landing, MergeMethod } from '@shared/landing';
import { request } from '../base/bridge';
import type { Step } from '../base/landings';
import { formatCount } from '../ui/format';
import { forgeStepsFor } from './forge-steps';
import type { KeptMessage } from './MessageBox';
import type { OnForge } from './use-forge';

/** What the user has chosen in the dialog. */
export interface Choices {
  unticked: ReadonlySet<string>;
  method: MergeMethod;
  commitMessage: KeptMessage;
  squashMessage: KeptMessage;
  forge: OnForge;
}

async function forgettingOnceDone(message: KeptMessage, step: Promise<Landed>): Promise<Landed> {
  const landed = await step;
  if (landed.isDone) message.forget();
  return landed;
}

/** The forge knows of a merge before the next fetch does. */
export function isMergedOnForge({ commit }: Landing, { pullRequest }: OnForge): boolean {
  return pullRequest?.state === 'merged' && pullRequest.included === commit;
}

/** The main one comes last. */
export function stepsFor(landing: Landing, { unticked, method, commitMessage, squashMessage, forge }: Choices): Step[] {
  const { root: dir, tree, branch, commit, base, baseCommit, uncommitted } = landing;
  if (landing.isLanded) return [];
  const leftOut = uncommitted
    .filter(({ path }) => unticked.has(path))
    .flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : path));
  if (landing.isMerging || uncommitted.some(({ path }) => !unticked.has(path))) {
    const seen = { dir, tree, branch, commit, leftOut, message: commitMessage.text };
    const run: Step['run'] = (order) =>
      forgettingOnceDone(commitMessage, request('landing.commit', { ...seen, ...order }));
    return [{ name: 'Commit', label: 'Commit', run }];
  }
  if (!branch || !commit || landing.landedIn || (landing.pullRequestBase && landing.commits === 0)) return [];
  const { pullRequest } = forge;
  if (isMergedOnForge(landing, forge)) return [];
  const steps = forgeStepsFor(landing, forge, method, leftOut);
  const isOpen = pullRequest?.state === 'open';
  // While it has a pull request it lands there, unless the forge cannot be reached.
  if ((isOpen && !pullRequest.trouble) || !base || !baseCommit) return steps;
  const message = method === 'squash' ? squashMessage.text : undefined;
  const seen = { dir, branch, commit, base, baseCommit, leftOut, method, message };
  const merge: Step = {
    name: 'Merge',
    label: `Merge into ${base}`,
    run: (order) => forgettingOnceDone(squashMessage, request('landing.merge', { ...seen, ...order })),
  };
  // A click that is meant to try the forge again must not merge here.
  return isOpen ? [merge, ...steps] : [...steps, merge];
}

export function describeStanding(landing: Landing, forge: OnForge): string {
  const { branch, base, pullRequestBase, commits, uncommitted, isMerging, landedIn, isLanded } = landing;
  const target = base ?? pullRequestBase;
  if (isLanded) return `${landedIn} has all of ${branch ?? 'this work'}.`;
  if (isMergedOnForge(landing, forge) && uncommitted.length === 0) return `All of ${branch} has been merged.`;
  if (isMerging && uncommitted.length === 0) return 'The merge changes no file, and is yet to be committed.';
  if (branch && target && commits > 0 && !landedIn)
    return `${branch} has ${formatCount(commits, 'commit')} that ${target} lacks.`;
  if (uncommitted.length > 0)
    return landedIn ? `${landedIn} has all that is committed here.` : 'This work is not committed yet.';
  return branch
    ? `There is nothing to commit here. To merge ${branch}, choose another branch as the base in Changes.`
    : 'There is nothing to commit here. This checkout is on no branch.';
}
