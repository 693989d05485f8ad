import { nameWithAccount } from '@shared/accounts';
import type { Tab } from '@shared/app-state';
import { describeLeft } from '../base/account-controls';
import { choiceOfAccounts } from '../base/accounts';
import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { viewInFront } from '../base/view';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { joinFacts } from '../ui/format';
import { Picker } from '../ui/Picker';

/** Asks which agent is to review a tab's work, or go on with it. */
export function chooseAgentFor(tab: Tab, isReview: boolean): void {
  const state = useApp.getState();
  const agents = (state.agents ?? []).filter(
    ({ installed, takesPrompt, hasHistory }) => installed && takesPrompt && (hasHistory || !isReview),
  );
  const takers = agents
    .toSorted((a, b) => Number(a.id === tab.agent) - Number(b.id === tab.agent))
    .flatMap(({ id: to, name }) => {
      const accounts = choiceOfAccounts(state, tab.workspace, to);
      const hint = to === tab.agent ? 'in a new conversation' : undefined;
      return (accounts.length > 0 ? accounts : [undefined]).map((account) => ({
        id: `${to} ${account?.name}`,
        label: nameWithAccount(name, account?.name),
        hint: joinFacts(hint, account && describeLeft(account)) || undefined,
        taker: { to, account: account?.name },
      }));
    });
  const pick = (picked: string): void => {
    const { taker } = takers.find(({ id }) => id === picked) ?? {};
    closeDialog();
    if (taker)
      act('review.handOff', { id: tab.id, ...taker, isReview, isBehind: isReview && viewInFront() === 'changes' });
  };
  const label = isReview ? 'Who should review these changes?' : 'Who should go on with this work?';
  showDialog(
    <Dialog title={label} isBare>
      <Picker label={label} items={takers} onPick={pick} />
    </Dialog>,
  );
}
