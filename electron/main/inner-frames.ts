import { type WebContents, webFrameMain } from 'electron';

/**
 * A document in a frame inside a page would run without the page's guards. The page's own process cannot be trusted to
 * prevent that, so it is ended as the document arrives. `onStopped` gets the page's address.
 */
export function stopPagesThatLoadFrames(contents: WebContents, onStopped: (url: string) => void): void {
  contents.on('did-frame-navigate', (_event, url, _code, _status, _isMainFrame, processId, routingId) => {
    const frame = webFrameMain.fromId(processId, routingId);
    const page = frame?.parent;
    // Every frame starts blank, and a page cannot script a blank one: their origins differ.
    if (!frame || !page?.parent || url === 'about:blank') return;
    const pageUrl = page.url;
    for (const pid of new Set([frame.osProcessId, page.osProcessId])) {
      if (pid > 0 && pid !== contents.getOSProcessId()) process.kill(pid, 'SIGKILL');
    }
    onStopped(pageUrl);
  });
}
