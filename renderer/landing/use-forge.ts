import type { Landing } from '@shared/landing';
import type { ForgeOffer, PullRequestView } from '@shared/pull-request';
import { useEffect, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { outcomesAt } from '../base/outcomes';
import { useLoaded } from '../ui/use-loaded';
import { type KeptMessage, useKeptMessage } from './MessageBox';

/** A checkout's forge and pull request, and what the user has entered for a new one. */
export interface OnForge {
  offer?: ForgeOffer;
  isLooking: boolean;
  /** Why there is no `offer`. */
  failure?: string;
  pullRequest?: PullRequestView;
  title: KeptMessage;
  body: KeptMessage;
  base: KeptMessage;
  isDraft: boolean;
  setDraft(isDraft: boolean): void;
  /** Call once it has been opened. */
  forget(): void;
  lookAgain(): void;
}

export function useForge(dir: string, landing: Landing | undefined): OnForge {
  const { remote, branch, commit, pullRequestBase } = landing ?? {};
  const canPush = Boolean(remote && branch);
  const [looks, setLooks] = useState(0);
  const wanted = [canPush, commit, looks].join();
  const { value, failure } = useLoaded(
    async () => ({
      wanted,
      offer: canPush ? await request('pullRequests.offer', { dir, base: pullRequestBase }) : undefined,
    }),
    [dir, wanted],
  );
  // The pull request itself says so if the forge cannot be asked.
  useEffect(() => void (canPush && request('pullRequests.refresh', { dir }).catch(() => {})), [dir, canPush, looks]);
  const draft = value?.offer?.draft;
  const title = useKeptMessage('pull-request-title', dir, draft?.title);
  const body = useKeptMessage('pull-request-body', dir, draft?.body);
  const base = useKeptMessage('pull-request-base', dir, draft?.base);
  const tick = useKeptMessage('pull-request-draft', dir);
  return {
    offer: value?.offer,
    isLooking: !failure && value?.wanted !== wanted,
    failure,
    pullRequest: useApp((state) => outcomesAt(state, dir).pullRequest),
    ...{ title, body, base },
    isDraft: tick.text !== '',
    setDraft: (isDraft) => tick.change(isDraft ? 'draft' : ''),
    forget() {
      for (const each of [title, body, base, tick]) each.forget();
    },
    lookAgain: () => setLooks((count) => count + 1),
  };
}
