import { join } from 'node:path';
import { protocol } from 'electron';
import { APP_SCHEME } from './lockdown';

export const APP_URL = `${APP_SCHEME}://window/index.html`;

/**
 * Serves the window's own files. Unlike `file:`, this lets Chromium keep their compiled code, and reaches nothing else.
 * The newer `protocol.handle` would load all of Node's `fetch` first, and pass every byte through this thread.
 */
export function serveAppFiles(): void {
  // The URL parser has already resolved any "..".
  protocol.registerFileProtocol(APP_SCHEME, ({ url }, respond) =>
    respond(join(__dirname, '..', 'renderer', new URL(url).pathname)),
  );
}
