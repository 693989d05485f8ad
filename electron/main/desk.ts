import type { AppState } from '@shared/app-state';
import { powerMonitor } from 'electron';
import type { Core } from '../core/core';
import type { WindowView } from './window-view';

/** With no key or move of the pointer for this long, in any program, the user is taken to have left. */
const AWAY_SECONDS = 120;
const LOOK_MS = 5000;

/** Where the system cannot tell, the user is taken to be away: an alert too many is better than an agent left waiting. */
export function isAtDesk(): boolean {
  return powerMonitor.getSystemIdleState(AWAY_SECONDS) === 'active';
}

/** A turn that ends in the tab in front counts as seen. While phones are served, that must stop when the user leaves. */
export async function noteLeaving(
  { events, requests }: Pick<Core, 'events' | 'requests'>,
  view: WindowView,
): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  let wasAway = false;
  const note = (isAway: boolean): void => {
    if (isAway !== wasAway) view.note({ isAway });
    wasAway = isAway;
  };
  const follow = ({ settings }: AppState): void => {
    if (settings.phone.enabled) timer ??= setInterval(() => note(!isAtDesk()), LOOK_MS);
    else {
      clearInterval(timer);
      timer = undefined;
      note(false);
    }
  };
  events.on('state', follow);
  follow(await requests['app.state']());
}
