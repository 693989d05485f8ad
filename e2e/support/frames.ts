import type { App } from './app';

/** The process of the frame that the selector finds; 0 if there is none. */
function frameProcess(app: App, selector: string): Promise<number> {
  return app.electron.evaluate(async ({ BrowserWindow }, selector) => {
    const window = BrowserWindow.getAllWindows()[0]?.webContents.mainFrame;
    const address = await window?.executeJavaScript(`document.querySelector('${selector}')?.src`);
    return window?.frames.find(({ url }) => url === address)?.osProcessId ?? 0;
  }, selector);
}

export const pageProcess = (app: App): Promise<number> => frameProcess(app, 'iframe.sandbox');
export const spareProcess = (app: App): Promise<number> => frameProcess(app, '.spare-frame');

/** For after the window's process or a page's has ended: Playwright loses the window either way. */
export function windowText(app: App): Promise<string> {
  return app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0]?.executeJavaScript('document.body.innerText'),
  );
}
