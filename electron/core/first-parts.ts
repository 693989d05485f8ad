import { PtyHostLink } from '../pty-host/host-link';
import type { PtyHostOrigin } from '../pty-host/host-origin';
import type { Home } from '../system/home/home';
import { Login } from './login';
import { Messages } from './messages';

export interface FirstPartOptions {
  home: Home;
  /** How often the PTY host is asked for a sign of life. */
  heartbeatMs?: number;
  /** In place of this process's own. */
  hostOrigin?: PtyHostOrigin;
}

export interface FirstParts {
  messages: Messages;
  host: PtyHostLink;
  login: Login;
}

/**
 * Starts the PTY host and the user's login shell. They are other processes, so the app has them start before it loads
 * the rest of the core. The caller must hold the data folder's lock.
 */
export function startFirstParts({ home, heartbeatMs, hostOrigin }: FirstPartOptions): FirstParts {
  const messages = new Messages();
  const host = new PtyHostLink(home, heartbeatMs, hostOrigin && Promise.resolve(hostOrigin));
  host.ready().catch(() => {});
  return { messages, host, login: new Login(messages.add) };
}
