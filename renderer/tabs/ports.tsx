import type { Tab } from '@shared/app-state';
import { act, showFailure } from '../base/failures';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { Picker } from '../ui/Picker';

export function openPort(port: number): void {
  act('app.openLink', { url: `http://localhost:${port}/` });
}

export function choosePort({ ports }: Tab): void {
  const pick = (port: string): void => {
    closeDialog();
    openPort(Number(port));
  };
  if (ports.length === 0) showFailure('Nothing in this tab is listening on a port.');
  else
    showDialog(
      <Dialog title="Ports" isBare>
        <Picker
          label="Port to open"
          items={ports.map((port) => ({ id: String(port), label: `localhost:${port}` }))}
          onPick={pick}
        />
      </Dialog>,
    );
}
