import { COMMANDS, type CommandId, shortcutOf } from '@shared/commands';
import type { ReactElement } from 'react';
import { isMac } from '../app/bridge';
import { MenuItem } from '../ui/Menu';
import { runCommand } from './run-command';

export function CommandItem({ id, disabled }: { id: CommandId; disabled?: boolean }): ReactElement {
  return (
    <MenuItem hint={shortcutOf(id, isMac)} disabled={disabled} onSelect={() => runCommand(id)}>
      {COMMANDS[id].title}
    </MenuItem>
  );
}
