import { nameWithAccount } from '@shared/accounts';
import { ChevronDown, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeLeft } from '../base/account-controls';
import { choiceOfAccounts } from '../base/accounts';
import { inFront, useApp } from '../base/app-store';
import { commandItem } from '../base/commands';
import { act } from '../base/failures';
import { joinFacts } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';

/** An agent with several accounts has an item for each. */
function AgentItems(): ReactElement[] {
  const app = useApp();
  return (app.agents ?? []).flatMap(({ id, name, installed, version, isUntested }) => {
    const accounts = installed ? choiceOfAccounts(app, app.activeWorkspace, id) : [];
    const about = installed ? joinFacts(version, isUntested && 'untested') : 'not installed';
    return (accounts.length > 0 ? accounts : [undefined]).map((account) => (
      <MenuItem
        key={`${id} ${account?.name}`}
        hint={(account && describeLeft(account)) ?? about}
        onSelect={() => act('sessions.create', { ...inFront(), agent: id, account: account?.name })}
      >
        {nameWithAccount(name, account?.name)}
      </MenuItem>
    ));
  });
}

export function NewSessionButtons(): ReactElement {
  const canReopen = useApp((state) => state.canReopen);
  return (
    <>
      <IconButton label="New session" icon={Plus} onClick={() => act('sessions.create', inFront())} />
      <Menu
        trigger={<IconButton label="Choose an agent" icon={ChevronDown} className="narrow" />}
        onOpen={() => act('agents.findVersions', inFront())}
      >
        <AgentItems />
        <MenuSeparator />
        <MenuItem {...commandItem('new-task')} />
        <MenuItem {...commandItem('new-session-in')} />
        <MenuItem {...commandItem('worktrees')} />
        <MenuItem {...commandItem('undo-history')} />
        <MenuItem {...commandItem('new-run')} />
        <MenuItem {...commandItem('reopen-tab')} disabled={!canReopen} />
      </Menu>
    </>
  );
}
