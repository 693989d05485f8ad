import { powerSaveBlocker } from 'electron';
import type { Core } from '../core/core';

/** The screen may still go dark, and a closed lid still sends the machine to sleep. */
export function keepAwakeWhileWorking(events: Core['events']): void {
  let blocker: number | undefined;
  events.on('state', ({ settings, tabs, liveRuns }) => {
    const isAtWork =
      liveRuns > 0 ||
      tabs.some(({ state, hasTurns, paused, host }) => state === 'working' && hasTurns && !paused && !host);
    if (settings.keepAwake && isAtWork) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  });
}
