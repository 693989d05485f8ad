import type { Tab } from '@shared/app-state';
import { isBusy, isLive } from '@shared/session';
import { useApp, workspaceTabs } from '../base/app-store';
import { request } from '../base/bridge';
import { act, showFailure } from '../base/failures';
import { listedTabs } from '../base/sidebar-view';
import { activateTab, showCheckoutView, tabsByUse } from '../base/view';
import { Button } from '../ui/Button';
import { closeDialog, confirmFirst, Dialog, showDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';

export function closeTab({ id, state, title, agentName, queue, conversations }: Tab): void {
  const close = (): void => act('sessions.close', { id });
  const confirmClose = (doing: string): void =>
    confirmFirst(`Close “${title}”?`, `${doing}. Closing the tab stops it.`, {
      label: 'Close tab',
      run: close,
    });
  if (isBusy(state)) confirmClose(`${agentName} ${state === 'working' ? 'is working' : 'is waiting for you'}`);
  else if (queue.length > 0) confirmClose(`It has ${formatCount(queue.length, 'message')} queued`);
  else if (conversations?.some(({ hold }) => hold)) confirmClose('It has not fetched an answer that you sent');
  else
    request('sessions.foregroundJob', { id }).then(
      (job) => (job ? confirmClose(`It is running ${job}`) : close()),
      showFailure,
    );
}

export function closeWorkspace(): void {
  const state = useApp.getState();
  const dir = state.activeWorkspace;
  if (!dir) return;
  const run = (): void => act('workspaces.close', { dir });
  const running = workspaceTabs(state).filter((tab) => isLive(tab.state)).length;
  if (running === 0) run();
  else
    confirmFirst('Close this workspace?', `That stops its ${formatCount(running, 'session')}.`, {
      label: 'Close workspace',
      run,
    });
}

export function renameTab({ id, title }: Tab): void {
  const rename = (form: FormData): void => {
    act('sessions.rename', { id, title: String(form.get('title')) });
    closeDialog();
  };
  showDialog(
    <Dialog title="Rename tab">
      <form className="row" action={rename}>
        <input
          className="field grow"
          name="title"
          aria-label="Tab name"
          maxLength={200}
          defaultValue={title}
          placeholder="Leave empty for the agent’s own title"
        />
        <Button kind="primary" label="Rename" type="submit" />
      </form>
    </Dialog>,
  );
}

export function switchTab(step: -1 | 1): void {
  const state = useApp.getState();
  const tabs = listedTabs(state);
  const next = tabs.at((tabs.findIndex(({ id }) => id === state.activeId) + step) % tabs.length);
  if (next) activateTab(next.id);
}

/** Counted from 1, as they are listed. */
export function goToTab(number: number): void {
  const tab = listedTabs(useApp.getState())[number - 1];
  if (tab) activateTab(tab.id);
}

export function goToLastTab(): void {
  const [tab] = tabsByUse(useApp.getState());
  if (tab) activateTab(tab.id);
}

export function reviewChanges({ id }: Tab): void {
  showCheckoutView('changes', id);
}
