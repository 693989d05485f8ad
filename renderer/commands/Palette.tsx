import { COMMANDS, type CommandId, shortcutOf } from '@shared/commands';
import type { ReactElement } from 'react';
import { isMac } from '../app/bridge';
import { closeDialog, Dialog } from '../ui/Dialog';
import { Picker } from '../ui/Picker';

const ITEMS = (Object.keys(COMMANDS) as CommandId[])
  .filter((id) => id !== 'palette')
  .map((id) => ({ id, label: COMMANDS[id].title, hint: shortcutOf(id, isMac) }));

export function Palette({ run }: { run(id: CommandId): void }): ReactElement {
  const pick = (id: string): void => {
    closeDialog();
    // Once the keyboard is back where it was: some commands act on that place.
    setTimeout(() => setTimeout(() => run(id as CommandId)));
  };
  return (
    <Dialog title="Commands" isBare>
      <Picker label="Find a command" items={ITEMS} onPick={pick} />
    </Dialog>
  );
}
