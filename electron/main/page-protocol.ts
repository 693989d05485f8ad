import { protocol } from 'electron';
import { PageServer } from '../serving/page-server';
import { logError } from '../system/files/log';
import { PAGE_SCHEME } from './lockdown';

/** No page is served before `lockedDown`, which cuts off its network. */
export function servePages(lockedDown: Promise<void>): PageServer {
  const pages = new PageServer(PAGE_SCHEME);
  protocol.handle(PAGE_SCHEME, async (request) => {
    try {
      await lockedDown;
      return await pages.respond(request);
    } catch (error) {
      logError(error);
      return Response.error();
    }
  });
  return pages;
}
