import type { Tab } from '@shared/app-state';
import type { PageRef } from '@shared/page';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { selectPage } from '../base/page-selection';
import { showPane } from '../base/view';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { formatTime } from '../ui/format';
import { Picker } from '../ui/Picker';
import { loadPages } from './pages-store';
import { useShownPage } from './shown-page';

let lastOpened: { name: string; at: number } | undefined;
const PRESSED_AGAIN_MS = 4000;

async function openReply({ id }: Tab, which: { key?: string; before?: PageRef }): Promise<void> {
  const page = await request('replies.open', { id, ...which });
  await loadPages(page.conversation);
  selectPage(id, page);
  showPane(id);
  lastOpened = { name: page.name, at: performance.now() };
}

/** Pressed again straight away, it opens the reply before. */
export function openLastReply(tab: Tab): void {
  const shown = useShownPage.getState().controller?.page;
  const isAgain = lastOpened && shown?.name === lastOpened.name && performance.now() - lastOpened.at < PRESSED_AGAIN_MS;
  openReply(tab, { before: isAgain ? shown : undefined }).catch(showFailure);
}

export function chooseReply(tab: Tab): void {
  const pick = (key: string): void => {
    closeDialog();
    openReply(tab, { key }).catch(showFailure);
  };
  request('replies.list', { id: tab.id }).then((replies) => {
    if (replies.length === 0) return showFailure(`${tab.agentName} has no reply yet.`);
    const items = replies.map(({ key, title, at }) => ({ id: key, label: title, hint: formatTime(at) }));
    showDialog(
      <Dialog title="Replies" isBare>
        <Picker label="Find a reply" items={items} onPick={pick} />
      </Dialog>,
    );
  }, showFailure);
}
