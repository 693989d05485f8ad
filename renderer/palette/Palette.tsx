import { COMMANDS, type CommandId, shortcutOf } from '@shared/commands';
import type { ReactElement } from 'react';
import { isMac } from '../base/bridge';
import { runCommand } from '../base/commands';
import { closeDialog, Dialog } from '../ui/Dialog';
import { Picker } from '../ui/Picker';

const ITEMS = (Object.keys(COMMANDS) as CommandId[])
  .filter((id) => id !== 'palette')
  .map((id) => ({ id, label: COMMANDS[id].title, hint: shortcutOf(id, isMac) }));

export function Palette(): ReactElement {
  const pick = (id: string): void => {
    closeDialog();
    // The dialog gives the keyboard back in a timer of its own. Find and the text size act on where the keyboard is.
    setTimeout(() => setTimeout(() => runCommand(id as CommandId)));
  };
  return (
    <Dialog title="Commands" isBare>
      <Picker label="Find a command" items={ITEMS} onPick={pick} />
    </Dialog>
  );
}
