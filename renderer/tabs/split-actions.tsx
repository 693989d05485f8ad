import type { Side, Tab } from '@shared/app-state';
import { shownTabs, useApp } from '../base/app-store';
import { act } from '../base/failures';
import { tabsInOrder } from '../base/sidebar-view';
import { activateTab, showCheckoutView } from '../base/view';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { Picker } from '../ui/Picker';
import { markOf, StateMark } from '../ui/StateMark';

/** Two terminals side by side would each have less than about 70 columns. */
const SIDE_BY_SIDE_PIXELS = 1120;

function roomySide(): Side {
  return (document.querySelector('.terminals')?.clientWidth ?? 0) < SIDE_BY_SIDE_PIXELS ? 'bottom' : 'right';
}

export function showBeside(id: string): void {
  const { activeId } = useApp.getState();
  act('sessions.split', { id, besideId: activeId ?? id, side: roomySide() });
  showCheckoutView('terminal');
}

export function openShellBeside({ id }: Tab): void {
  act('sessions.openShellBeside', { id, side: roomySide() });
  showCheckoutView('terminal');
}

export function chooseSplit(front: Tab): void {
  const state = useApp.getState();
  const shown = shownTabs(state);
  const items = tabsInOrder(state)
    .filter((tab) => !shown.includes(tab))
    .map((tab) => ({ id: tab.id, label: tab.title, hint: tab.agent, before: <StateMark state={markOf(tab)} /> }));
  const pick = (id: string): void => {
    closeDialog();
    if (id) showBeside(id);
    else openShellBeside(front);
  };
  showDialog(
    <Dialog title="Split" isBare>
      <Picker
        label="Session to show beside this one"
        items={[...items, { id: '', label: 'A new shell in this folder' }]}
        onPick={pick}
      />
    </Dialog>,
  );
}

export function focusNextInSplit(front: Tab): void {
  const shown = shownTabs(useApp.getState());
  activateTab((shown[shown.indexOf(front) + 1] ?? shown[0] ?? front).id);
}
