// A repository's remotes, and where each branch is pushed.
import type { Checkout } from './checkout';
import { remotesOf } from './upstream';

/** A branch on a remote. */
export interface PushTarget {
  /** A remote's name, or an address, which may hold a password. */
  remote: string;
  branch: string;
}

/**
 * Where git itself would push this branch. One that was made for a fork's pull request goes to the branch that it follows,
 * whatever that is called. Any other keeps its own name, since what it follows may be its base.
 */
export function pushTargetOf(checkout: Checkout, branch: string): PushTarget | undefined {
  const { settings } = checkout;
  const remotes = remotesOf(checkout);
  const [pushed, followed, ref] = ['pushremote', 'remote', 'merge'].map((key) =>
    settings.get(`branch.${branch}.${key}`),
  );
  const theirs = /^refs\/heads\/(.+)$/.exec(ref ?? '')?.[1];
  const isForFork = pushed && (remotes.includes(pushed) ? /^pr-\d+\b/.test(branch) : /[:/]/.test(pushed));
  if (isForFork && pushed === followed && theirs) return { remote: pushed, branch: theirs };
  const names = [pushed, settings.get('remote.pushdefault'), followed, 'origin', remotes[0]];
  const remote = names.find((name) => name && remotes.includes(name));
  return remote ? { remote, branch } : undefined;
}

/** For a text that may quote an address. */
export function withoutCredentials(text: string): string {
  return text.replace(/\/\/[^/\s]+@/g, '//');
}

/** What git's `insteadOf` makes of the address that a remote is pushed to, and then that address as it is written. */
export async function addressesOf(
  { look, settings }: Checkout,
  remote: string,
  use: 'url' | 'pushurl',
): Promise<string[]> {
  const own = settings.get(`remote.${remote}.${use}`);
  const written = own ?? settings.get(`remote.${remote}.url`) ?? remote;
  const isRewritten = [...settings.keys()].some((key) => key.endsWith('.insteadof'));
  const used = isRewritten && (await look.ask(['ls-remote', '--get-url', '--', written]));
  return used && used !== written ? [used, written] : [written];
}

/** The ref in which git notes what a remote's branch was at the last fetch or push. */
export function trackingRefOf({ remote, branch }: PushTarget): string {
  return `refs/remotes/${remote}/${branch}`;
}
