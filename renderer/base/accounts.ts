import { type AccountView, USUAL_ACCOUNT } from '@shared/accounts';
import type { AppState, Tab } from '@shared/app-state';
import { splitPlace } from '@shared/places';

/** The accounts of the machine that has this folder. */
export function accountsAt({ accounts, hosts }: AppState, dir: string | undefined): AccountView[] {
  const { host } = splitPlace(dir ?? '');
  return host ? (hosts.find(({ name }) => name === host)?.machine.accounts ?? []) : accounts;
}

/** An agent's accounts there, if it has several to choose from. */
export function choiceOfAccounts(state: AppState, dir: string | undefined, agent: string | undefined): AccountView[] {
  const own = accountsAt(state, dir).filter((each) => each.agent === agent);
  return own.length > 1 ? own : [];
}

/** The one that a new session in this folder gets, unless another is picked. */
export function rememberedAmong(accounts: AccountView[], dir: string | undefined = ''): string {
  const holdsDir = (workspace: string): boolean =>
    dir.startsWith(workspace) && /^([\\/]|$)/.test(dir.slice(workspace.length));
  const picks = accounts.flatMap(({ name, pickedIn }) => pickedIn.filter(holdsDir).map((at) => ({ name, at })));
  return picks.sort((a, b) => b.at.length - a.at.length)[0]?.name ?? USUAL_ACCOUNT;
}

/** Those that a session could be moved to. */
export function otherAccountsOf(state: AppState, { workspace, agent, account }: Tab): AccountView[] {
  return choiceOfAccounts(state, workspace, agent).filter(({ name }) => name !== (account ?? USUAL_ACCOUNT));
}
