// A tap on an alert opens its item, and the alerts on the phone follow the inbox.
import { useApp } from '../../base/app-store';
import { runCommand } from '../../base/commands';
import { showFailure } from '../../base/failures';
import { useIsReachable } from '../../base/reachable';
import { showList } from '../navigation';
import { ITEM_FRAGMENT } from '../worker/shared-names';

/** The item that was tapped, until the inbox is known as it is now. */
let wanted: string | undefined;

function openWanted(): void {
  if (wanted === undefined || !useIsReachable.getState()) return;
  const [key, item] = [wanted, useApp.getState().inbox.find((each) => each.key === wanted)];
  wanted = undefined;
  if (item) runCommand('reveal', item);
  else if (key) showFailure('That is no longer waiting.');
}

function open(key: string): void {
  wanted = key;
  showList('inbox');
  openWanted();
}

async function tidy(): Promise<void> {
  if (!useIsReachable.getState()) return;
  const { inbox } = useApp.getState();
  const registration = await navigator.serviceWorker?.getRegistration();
  for (const shown of (await registration?.getNotifications?.()) ?? [])
    if (!inbox.some(({ key }) => key === shown.data)) shown.close();
  await navigator.setAppBadge?.(inbox.length);
}

/** Call it once the first state is there. */
export function followAlerts(): void {
  const { hash } = location;
  if (hash.startsWith(ITEM_FRAGMENT)) {
    history.replaceState(history.state, '', '/');
    open(decodeURIComponent(hash.slice(ITEM_FRAGMENT.length)));
  }
  navigator.serviceWorker?.addEventListener('message', ({ data }) => open(String(data)));
  // A browser refuses these where it has no badge or alerts, and nothing is then to be done.
  const tidyQuietly = (): void => void tidy().catch(() => {});
  useApp.subscribe(({ inbox }, before) => inbox !== before.inbox && tidyQuietly());
  useIsReachable.subscribe(() => {
    openWanted();
    tidyQuietly();
  });
}
