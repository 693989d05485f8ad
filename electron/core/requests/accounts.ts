import { homedir } from 'node:os';
import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function accountHandlers({ accounts, agents }: Parts): HandlersOf<'accounts'> {
  return {
    async 'accounts.add'({ dir = homedir(), agent, name, folder, viewer }) {
      await accounts.add(agents.get(agent), name.trim(), folder?.trim());
      await accounts.signIn(agents.get(agent), name.trim(), dir, { viewer });
    },
    'accounts.signIn': ({ dir = homedir(), agent, name, viewer }) =>
      accounts.signIn(agents.get(agent), name, dir, { viewer }),
    'accounts.remove': ({ agent, name }) => accounts.remove(agents.forStoredSession(agent), name),
  };
}
