// The few commands that a phone has. A shared control whose command is not here is left out.
import type { InboxItem } from '@shared/app-state';
import { isAgentTab } from '@shared/session';
import { useApp } from '../base/app-store';
import { type Commands, registerCommands } from '../base/commands';
import { act, showFailure } from '../base/failures';
import { selectPage } from '../base/page-selection';
import { showInChanges } from '../base/spot-in-changes';
import { showPane } from '../base/view';
import { sendFailures } from '../checks/sending';
import { showList, showSession } from './navigation';

function reveal({ key }: Pick<InboxItem, 'key'>): void {
  const { inbox, tabs } = useApp.getState();
  const { page, checkout, kind, sessionId } = inbox.find((item) => item.key === key) ?? {};
  const ofCheck = kind === 'check' ? tabs.find((each) => each.checkout === checkout)?.recipientId : undefined;
  const tab = tabs.find(({ id }) => id === (sessionId ?? ofCheck));
  const askPage = ofCheck ? undefined : tab?.asks.find(({ shownAs }) => shownAs)?.shownAs?.page;
  const shown = page ?? askPage;
  if (kind === 'finished') act('inbox.dismiss', { key });
  if (tab && shown) {
    selectPage(tab.id, shown);
    showPane(tab.id);
  } else if (tab && isAgentTab(tab)) showSession(tab.id);
  else if (kind === 'together' || (checkout && kind === 'error')) showList('tasks');
  else if (checkout) showInChanges({ checkout }).catch(showFailure);
  else showFailure('That can be opened only at the desk.');
}

export function registerPhoneCommands(): void {
  registerCommands<Partial<Commands>>({ reveal, 'send-failures': sendFailures });
}
