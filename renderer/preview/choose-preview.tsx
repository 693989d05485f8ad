import type { Tab } from '@shared/app-state';
import { useApp } from '../base/app-store';
import { openPreview } from '../base/previews';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { Picker } from '../ui/Picker';

/** Offers the ports of the whole workspace: the server often has a tab of its own. */
export function choosePreview({ id, workspace, ports: own }: Tab): void {
  const ports = [
    ...new Set([...own, ...useApp.getState().tabs.flatMap((tab) => (tab.workspace === workspace ? tab.ports : []))]),
  ];
  const pick = (url: string): void => {
    closeDialog();
    openPreview(id, url);
  };
  showDialog(
    <Dialog title="Preview" isBare>
      <Picker
        label="Port or loopback address to preview"
        items={ports.map((port) => ({ id: String(port), label: `localhost:${port}` }))}
        withTyped={(found, typed) => [
          ...found,
          ...(found.some((item) => item.id === typed) ? [] : [{ id: typed, label: typed }]),
        ]}
        onPick={pick}
      />
    </Dialog>,
  );
}
