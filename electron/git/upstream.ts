// How a base stands to the remote's branch that it follows, as far as the last fetch tells.
import { type Checkout, commitsNamed } from './checkout';

export interface Upstream {
  remote: string;
  /** The branch's name on the remote. */
  branch: string;
  /** As in "origin/main". */
  name: string;
}

export interface Tip {
  name: string;
  commit: string;
}

export interface BaseTips {
  /** Absent if the base is only a remote's branch. */
  local?: Tip;
  /** Absent if the base follows no remote's branch, or that has never been fetched. */
  remote?: Tip;
  /** How many commits each has that the other lacks. */
  unpushed: number;
  unpulled: number;
}

export function remotesOf({ settings }: Checkout): string[] {
  return [...settings.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
}

/** `base` is a local branch, or a remote's, as in "origin/release". One that follows nothing goes by origin's of its name. */
export function upstreamOf(checkout: Checkout, base: string): Upstream | undefined {
  const { settings } = checkout;
  const remotes = remotesOf(checkout);
  const on = (remote: string, branch: string): Upstream => ({ remote, branch, name: `${remote}/${branch}` });
  const [followed = '', ref] = [settings.get(`branch.${base}.remote`), settings.get(`branch.${base}.merge`)];
  if (ref?.startsWith('refs/heads/') && remotes.includes(followed))
    return on(followed, ref.slice('refs/heads/'.length));
  const named = remotes.find((remote) => base.startsWith(`${remote}/`));
  if (named) return on(named, base.slice(named.length + 1));
  const usual = remotes.includes('origin') ? 'origin' : remotes.length === 1 && remotes[0];
  return usual && !followed ? on(usual, base) : undefined;
}

export async function tipsOfBase(checkout: Checkout, base: string): Promise<BaseTips> {
  const upstream = upstreamOf(checkout, base);
  const [branch, other, fetched] = await commitsNamed(checkout, [
    `refs/heads/${base}`,
    base,
    ...(upstream ? [`refs/remotes/${upstream.name}`] : []),
  ]);
  const own = branch ?? (upstream?.name === base ? undefined : other);
  const local = own === undefined ? undefined : { name: base, commit: own };
  const remote = upstream && fetched ? { name: upstream.name, commit: fetched } : undefined;
  if (!own || !fetched || own === fetched) return { local, remote, unpushed: 0, unpulled: 0 };
  const counts = await checkout.look.text(['rev-list', '--left-right', '--count', `${own}...${fetched}`]);
  const [unpushed = 0, unpulled = 0] = counts.split('\t').map(Number);
  return { local, remote, unpushed, unpulled };
}

/** The tips that no other tip contains: one, unless the base and its remote's branch have diverged. The remote's is first. */
export function latestTips({ local, remote, unpushed, unpulled }: BaseTips): Tip[] {
  if (!local || !remote) return [local ?? remote ?? []].flat();
  if (unpushed === 0) return [remote];
  return unpulled === 0 ? [local] : [remote, local];
}
