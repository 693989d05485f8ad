import { isAgentTab } from '@shared/session';
import { powerSaveBlocker } from 'electron';
import type { Core } from '../core/core';

/** The screen may still go dark, and a closed lid still sends the machine to sleep. */
export function keepAwakeWhileWorking(events: Core['events']): void {
  let blocker: number | undefined;
  events.on('state', ({ settings, tabs, tasks, liveRuns }) => {
    const isAtWork =
      liveRuns > 0 ||
      tasks.some(({ wait, problem, host }) => wait && !problem && !host) ||
      tabs.some((tab) => tab.state === 'working' && isAgentTab(tab) && !tab.paused && !tab.host);
    if (settings.keepAwake && isAtWork) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  });
}
