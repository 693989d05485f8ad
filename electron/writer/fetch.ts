// Brings a remote's branches into the repository. It moves only the refs that stand for them, and touches no checkout.
import type { Checkout } from '../git/checkout';
import type { Git } from '../git/git';
import { type Act, gitFor } from './acts';

/** A remote that sends nothing for this long is taken for unreachable. */
const SILENCE_SECONDS = 15;
const UNREACHABLE =
  /could not resolve host|name or service not known|nodename nor servname|temporary failure in name|network is unreachable|no route to host|connection (refused|timed out|reset)|failed to connect|couldn't connect|timed out|operation too slow/i;

export interface FetchOrder {
  remote: string;
  /** Wanted even if the remote is set to fetch only others, as in a single-branch clone. One that it lacks is passed over. */
  branches: string[];
  /** Further refs of the remote's, whose commits are fetched into no ref. */
  refs?: string[];
  /** Nobody is waiting for it, so nothing may ask for a password or a passphrase. */
  isUnattended?: boolean;
}

export type Fetched =
  | { outcome: 'fetched' | 'stopped' }
  /** `refused` covers all but the network: a denied login, or an address that is no repository. */
  | { outcome: 'unreachable' | 'refused'; cause: string };

function withoutPrompts(git: Git): Git {
  return git
    .withSettings({ 'credential.interactive': 'false' })
    .withVariables({ GIT_ASKPASS: '', SSH_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' });
}

/** The user's own ssh command, if it is OpenSSH's, with these options after any that they gave. */
function withSshOptions(git: Git, { settings }: Checkout, options: string[]): Git {
  const own = git.env.GIT_SSH_COMMAND ?? settings.get('core.sshcommand');
  if (own ? !/^\S*\bssh(\.exe)?["']?(\s|$)/.test(own) : git.env.GIT_SSH) return git;
  return git.withVariables({ GIT_SSH_COMMAND: [own ?? 'ssh', ...options.map((each) => `-o ${each}`)].join(' ') });
}

function causeIn(output: string): string {
  const lines = output.split('\n').filter(Boolean);
  const line = lines.find((each) => UNREACHABLE.test(each) || /^(fatal|error): |denied/i.test(each)) ?? lines.at(-1);
  // An address may hold a password.
  return (line ?? 'git failed').replace(/^(fatal|error): /, '').replace(/\/\/[^/@\s]+@/g, '//');
}

/** Only those of the remote's own that lead to `refs/remotes/`, since a mirror's would overwrite the user's branches. */
async function refspecsFor({ look }: Checkout, { remote, branches }: FetchOrder): Promise<string[]> {
  const configured = (await look.ask(['config', '--get-all', `remote.${remote}.fetch`]))?.split('\n') ?? [];
  const own = configured.filter((each) => each.startsWith('^') || each.includes(':refs/remotes/'));
  if (own.some((each) => /^\+?refs\/heads\/\*:/.test(each))) return own;
  // A pattern may match nothing, where a plain name that the remote lacks would fail the whole fetch.
  return branches.map((name) => `+refs/heads/${name}*:refs/remotes/${remote}/${name}*`);
}

export async function fetchBranches(act: Act, checkout: Checkout, order: FetchOrder): Promise<Fetched> {
  const { remote, isUnattended } = order;
  const patient = { 'http.lowSpeedLimit': '1', 'http.lowSpeedTime': String(SILENCE_SECONDS) };
  const own = (await gitFor(checkout)).withSettings(patient).withVariables({ LC_ALL: 'C' });
  const options = [`ConnectTimeout=${SILENCE_SECONDS}`, ...(isUnattended ? ['BatchMode=yes'] : [])];
  const git = withSshOptions(isUnattended ? withoutPrompts(own) : own, checkout, options);
  // The user's own `git pull` reads FETCH_HEAD, and may be running now.
  const quietly = [
    '--quiet',
    '--no-write-fetch-head',
    '--no-auto-gc',
    '--no-recurse-submodules',
    '--no-prune',
    '--no-tags',
  ];
  const wanted = [...(await refspecsFor(checkout, order)), ...(order.refs ?? [])];
  if (await act.run(git, ['fetch', ...quietly, '--refmap=', '--', remote, ...wanted])) return { outcome: 'fetched' };
  if (act.isStopped) return { outcome: 'stopped' };
  return { outcome: UNREACHABLE.test(act.output) ? 'unreachable' : 'refused', cause: causeIn(act.output) };
}
