// The steps that take a branch to its remote, and its pull request to the end.
import type { Landing, MergeMethod } from '@shared/landing';
import { request } from '../base/bridge';
import type { Step } from '../base/landings';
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
    if (included !== commit)
      return [
        { name: 'Push', label, run: (order) => request('pullRequests.push', { ...pushed, base: seen.base, ...order }) },
      ];
    if (pullRequest.isDraft)
      return [
        {
          name: 'Marking it ready',
          label: 'Ready for review',
          run: (order) => request('pullRequests.markReady', { ...seen, ...order }),
        },
      ];
    const run: Step['run'] = (order) => request('pullRequests.merge', { ...seen, method, ...order });
    return [{ name: 'Merging it', label: `Merge #${number} at ${seen.commit.slice(0, 7)}`, run }];
  }
  if (isLooking) return [];
  if (!offer?.draft)
    return [
      { name: 'Push', label, run: (order) => request('landing.push', { ...pushed, base: pullRequestBase, ...order }) },
    ];
  const entered = { project: offer.project, title: title.text, body: body.text, base: base.text, isDraft };
  const run: Step['run'] = async (order) => {
    const landed = await request('pullRequests.open', { ...pushed, ...entered, ...order });
    if (landed.isDone) for (const each of [title, body, base]) each.forget();
    return landed;
  };
  return [{ name: 'Opening it', label: 'Open pull request', run }];
}
