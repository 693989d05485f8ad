import { join } from 'node:path';
import { protocol } from 'electron';
import { respondWithWindowFile } from '../serving/own-files';
import { PageServer } from '../serving/page-server';
import { logError } from '../system/files/log';
import { APP_SCHEME, lockDown, PAGE_SCHEME } from './lockdown';

/** Unlike `file:`, a scheme of our own lets Chromium keep the window's compiled code, and reaches no other file. */
export const APP_URL = `${APP_SCHEME}://window/index.html`;

/**
 * Serves the window's files at once, and pages as soon as their network is cut off. The first request loads Node's
 * `fetch`, while this thread is waiting for the window's process anyway. Using `Response` any earlier would slow the start.
 */
export function serveSchemes(): PageServer {
  const pages = new PageServer(PAGE_SCHEME);
  const lockedDown = lockDown();
  const fail = (error: unknown): Response => {
    logError(error);
    return Response.error();
  };
  protocol.handle(APP_SCHEME, (request) =>
    respondWithWindowFile(join(__dirname, '..', 'renderer'), request).catch(fail),
  );
  protocol.handle(PAGE_SCHEME, (request) => lockedDown.then(() => pages.respond(request)).catch(fail));
  return pages;
}
