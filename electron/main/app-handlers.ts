import type { processRequests } from '@shared/contract';
import { FOR_THE_WINDOW } from '@shared/viewers';
import { app } from 'electron';
import type { Fleet } from '../remote/fleet';
import type { Handlers } from '../system/link/calls';
import type { AppWindow } from './window';

/** The core's requests and the app's own. Those that put something before the user also bring up the window. */
export function appHandlers(
  { requests: core, restored }: Fleet,
  window: AppWindow,
): Fleet['requests'] & Handlers<typeof processRequests> {
  return {
    ...core,
    'app.describe': () => ({ hasWindow: true }),
    async 'app.open'({ dir }) {
      await restored;
      if (dir) await core['workspaces.open']({ dir, viewer: FOR_THE_WINDOW });
      window.show();
    },
    async 'app.quit'(choice) {
      await core['app.prepareToQuit'](choice);
      // After the reply has gone.
      setImmediate(() => app.quit());
      return { pid: process.pid };
    },
    async 'sessions.create'(input) {
      const created = await core['sessions.create'](input);
      window.ensureOpen();
      return created;
    },
    'workspaces.up'(input) {
      window.show();
      return core['workspaces.up'](input);
    },
  };
}
