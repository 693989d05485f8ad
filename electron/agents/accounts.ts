// An account is a name for some of an agent's variables. Recto never looks at the login that they lead to.
import { isAbsolute } from 'node:path';
import { USUAL_ACCOUNT } from '@shared/accounts';
import { UsageError } from '@shared/errors';
import type { Account, Settings } from '@shared/settings';
import { expandHome, isInside } from '../system/files/files';
import { type Environment, homeFolderIn } from '../system/processes/environment';
import type { Agent } from './agent';

type Named = Pick<Agent, 'id' | 'name'>;

export function accountsOf(agentId: string, { accounts }: Pick<Settings, 'accounts'>): Account[] {
  return accounts.filter(({ agent }) => agent === agentId);
}

/** Undefined for the usual account, which is the agent as the user's shell has it. */
export function findAccount(
  agent: Named,
  name: string | undefined,
  settings: Pick<Settings, 'accounts'>,
): Account | undefined {
  if (name === undefined || name === USUAL_ACCOUNT) return undefined;
  const own = accountsOf(agent.id, settings);
  const account = own.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (account) return account;
  const names = [USUAL_ACCOUNT, ...own.map((each) => each.name)].join(', ');
  throw new UsageError(`${agent.name} has no account "${name}". Add it in Settings, or use one of: ${names}.`);
}

export function variablesOf(account: Account | undefined): Environment {
  const home = homeFolderIn(process.env);
  return Object.fromEntries(Object.entries(account?.env ?? {}).map(([name, value]) => [name, expandHome(value, home)]));
}

/** The account that was last picked for this agent in the workspace that holds one of these folders. */
export function rememberedAccount(
  agentId: string,
  folders: (string | undefined)[],
  { workspaceAccounts }: Pick<Settings, 'workspaceAccounts'>,
): string | undefined {
  const [innermost] = workspaceAccounts
    .filter(({ agent, workspace }) => agent === agentId && folders.some((dir) => dir && isInside(workspace, dir)))
    .sort((a, b) => b.workspace.length - a.workspace.length);
  return innermost?.account;
}

/** Throws what is wrong with the accounts in the settings. */
export function checkAccounts(accounts: Account[], agentOf: (id: string) => Agent): void {
  for (const [at, account] of accounts.entries()) {
    const agent = agentOf(account.agent);
    const others = accountsOf(account.agent, { accounts: accounts.slice(0, at) });
    if ([USUAL_ACCOUNT, ...others.map(({ name }) => name.toLowerCase())].includes(account.name.toLowerCase()))
      throw new UsageError(`${agent.name} already has an account called "${account.name}".`);
    const variable = agent.account?.variable ?? '';
    const folder = variablesOf(account)[variable];
    if (folder !== undefined && !isAbsolute(folder))
      throw new UsageError(`The folder of the account "${account.name}" must be a whole path, or begin with "~/".`);
    const twin = folder && others.find((other) => variablesOf(other)[variable] === folder);
    if (twin) throw new UsageError(`${folder} is the folder of the account "${twin.name}" already.`);
  }
}
