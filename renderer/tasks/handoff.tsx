import type { Tab } from '@shared/app-state';
import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { viewInFront } from '../base/view';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { Picker } from '../ui/Picker';

/** Asks which agent is to review a tab's work, or go on with it. */
export function chooseAgentFor(tab: Tab, isReview: boolean): void {
  const agents = (useApp.getState().agents ?? []).filter(({ installed, takesPrompt }) => installed && takesPrompt);
  const items = agents
    .toSorted((a, b) => Number(a.id === tab.agent) - Number(b.id === tab.agent))
    .map(({ id, name }) => ({ id, label: name, hint: id === tab.agent ? 'in a new conversation' : undefined }));
  const pick = (to: string): void => {
    closeDialog();
    act('review.handOff', { id: tab.id, to, isReview, isBehind: isReview && viewInFront() === 'changes' });
  };
  const label = isReview ? 'Who should review these changes?' : 'Who should go on with this work?';
  showDialog(
    <Dialog title={label} isBare>
      <Picker label={label} items={items} onPick={pick} />
    </Dialog>,
  );
}
