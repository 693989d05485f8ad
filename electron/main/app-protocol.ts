import { join } from 'node:path';
import { protocol } from 'electron';
import { fileUnder } from '../serving/file-under';
import { APP_SCHEME } from './lockdown';

/** Unlike `file:`, a scheme of our own lets Chromium keep the window's compiled code, and reaches no other file. */
export const APP_URL = `${APP_SCHEME}://window/index.html`;

const FILE_NOT_FOUND = -6;

/** Chromium reads the files itself. `protocol.handle` would first load Node's `fetch`, which takes a tenth of a launch. */
export function serveWindowFiles(): void {
  protocol.registerFileProtocol(APP_SCHEME, ({ url }, respond) =>
    respond(fileUnder(join(__dirname, '..', 'renderer'), new URL(url).pathname) ?? { error: FILE_NOT_FOUND }),
  );
}
