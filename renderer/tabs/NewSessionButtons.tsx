import { ChevronDown, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { inFront, useApp } from '../base/app-store';
import { commandItem } from '../base/commands';
import { act } from '../base/failures';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';

export function NewSessionButtons(): ReactElement {
  const agents = useApp((state) => state.agents);
  const canReopen = useApp((state) => state.canReopen);
  return (
    <>
      <IconButton label="New session" icon={Plus} onClick={() => act('sessions.create', inFront())} />
      <Menu
        trigger={<IconButton label="Choose an agent" icon={ChevronDown} className="narrow" />}
        onOpen={() => act('agents.findVersions', inFront())}
      >
        {agents?.map(({ id, name, installed, version }) => (
          <MenuItem
            key={id}
            hint={installed ? version : 'not installed'}
            onSelect={() => act('sessions.create', { ...inFront(), agent: id })}
          >
            {name}
          </MenuItem>
        ))}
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
