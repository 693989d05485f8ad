// The steps that take a branch to its remote, and its pull request to the end.
import type { Landing, MergeMethod } from '@shared/landing';
import { request } from '../base/bridge';
import type { Step, StepName } from '../base/landings';
import type { OnForge } from './use-forge';

export function forgeStepsFor(landing: Landing, forge: OnForge, method: MergeMethod, leftOut: string[]): Step[] {
  const { root: dir, branch, commit, remote, remoteBranch, pullRequestBase } = landing;
  const { offer, pullRequest, title, body, base, isDraft, isLooking } = forge;
  if (!remote || !branch || !commit) return [];
  const pushed = { dir, branch, commit, remote, remoteBranch, leftOut };
  const label = `Push to ${remote.replace(/^.*[:/](?=[^/]+\/[^/]+$)|\.git$/g, '')}`;
  if (pullRequest?.state === 'open') {
    const { number, included } = pullRequest;
    const seen = { dir, number, commit: pullRequest.commit, base: pullRequest.base };
    const step = (name: StepName, label: string, run: Step['run']): Step[] => [{ name, label, run }];
    const takeTheirs = pullRequest.hasOthersCommits
      ? step('Bringing them in', 'Bring in its commits', (order) =>
          request('pullRequests.takeCommits', { ...seen, ...order }),
        )
      : [];
    if (included !== commit)
      return [
        ...step('Push', label, (order) => request('pullRequests.push', { ...pushed, base: seen.base, ...order })),
        ...takeTheirs,
      ];
    if (pullRequest.isDraft)
      return [
        ...takeTheirs,
        ...step('Marking it ready', 'Ready for review', (order) =>
          request('pullRequests.markReady', { ...seen, ...order }),
        ),
      ];
    if (pullRequest.merge === 'conflicts') return takeTheirs;
    const merge: Step['run'] = (order) => request('pullRequests.merge', { ...seen, method, ...order });
    return [...takeTheirs, ...step('Merging it', `Merge #${number} at ${seen.commit.slice(0, 7)}`, merge)];
  }
  if (isLooking) return [];
  if (!offer?.draft)
    return [
      { name: 'Push', label, run: (order) => request('landing.push', { ...pushed, base: pullRequestBase, ...order }) },
    ];
  const entered = { project: offer.project, title: title.text, body: body.text, base: base.text, isDraft };
  const run: Step['run'] = async (order) => {
    const landed = await request('pullRequests.open', { ...pushed, ...entered, ...order });
    if (landed.isDone) forge.forget();
    return landed;
  };
  return [{ name: 'Opening it', label: 'Open pull request', run }];
}
