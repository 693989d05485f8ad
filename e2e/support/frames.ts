import type { App } from './app';

/** The process of the frame whose address ends so; 0 if there is none. */
function frameProcess(app: App, ending: string): Promise<number> {
  return app.electron.evaluate(
    ({ BrowserWindow }, ending) =>
      BrowserWindow.getAllWindows()[0]?.webContents.mainFrame.frames.find(({ url }) => url.endsWith(ending))
        ?.osProcessId ?? 0,
    ending,
  );
}

export const pageProcess = (app: App): Promise<number> => frameProcess(app, '/');
export const spareProcess = (app: App): Promise<number> => frameProcess(app, '/spare');

/** For after the window's process or a page's has ended: Playwright loses the window either way. */
export function windowText(app: App): Promise<string> {
  return app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0]?.executeJavaScript('document.body.innerText'),
  );
}
