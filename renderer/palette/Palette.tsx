import { type ReactElement, useMemo, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { closeDialog, Dialog } from '../ui/Dialog';
import { Picker } from '../ui/Picker';
import { useLoaded } from '../ui/use-loaded';
import { commandItems, conversationItems, pageItems, sessionItems, taskItems, workspaceItems } from './items';

export function Palette(): ReactElement {
  // As it was on opening, so that nothing moves under the user's keys.
  const [state] = useState(useApp.getState);
  // Listing the past starts a process, which most visits here have no need of.
  const [isPastWanted, setPastWanted] = useState(false);
  const { value: pages } = useLoaded(() => request('pages.titles', undefined), []);
  const { value: past } = useLoaded(
    async () => (isPastWanted ? request('history.list', { archived: false }) : undefined),
    [isPastWanted],
  );
  const items = useMemo(
    () => [
      ...sessionItems(state),
      ...taskItems(state),
      ...workspaceItems(state),
      ...commandItems(),
      ...pageItems(state, pages ?? []),
      ...conversationItems(state, past?.conversations ?? []),
    ],
    [state, pages, past],
  );
  const pick = (id: string): void => {
    closeDialog();
    // The dialog gives the keyboard back in a timer of its own. Find and the text size act on where the keyboard is.
    setTimeout(() => setTimeout(() => items.find((item) => item.id === id)?.go()));
  };
  return (
    <Dialog title="Go to" isBare>
      <Picker
        label="Go to a session, task, workspace, page, conversation or command"
        items={items}
        onPick={pick}
        onPause={() => setPastWanted(true)}
      />
    </Dialog>
  );
}
