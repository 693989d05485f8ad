import { readFileSync } from 'node:fs';
import type Axe from 'axe-core';
import type { App } from './app';

/** A red square of 8 × 8 pixels. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAEklEQVR4nGP4z8CAFWEXHbQSACj/P8Fu7N9hAAAAAElFTkSuQmCC',
  'base64',
);

/** Replaces the system's browser. The function that it gives lists what was opened. */
export async function catchOpenedLinks(app: App): Promise<() => Promise<string[]>> {
  const opened = await app.electron.evaluateHandle(({ shell }) => {
    const urls: string[] = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });
  return () => opened.jsonValue();
}

export function readClipboard(app: App): Promise<string> {
  return app.electron.evaluate(({ clipboard }) => clipboard.readText());
}

export async function writeClipboard(app: App, text: string): Promise<void> {
  await app.electron.evaluate(({ clipboard }, value) => clipboard.writeText(value), text);
}

type Point = [x: number, y: number];

async function drop(
  app: App,
  [x, y]: Point,
  items: { mimeType: string; data: string }[],
  files: string[],
): Promise<void> {
  const session = await app.window.context().newCDPSession(app.window);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x, y, data: { items, files, dragOperationsMask: 1 } });
  }
}

/** Drops real files on the window, as a file manager does. */
export function dropFiles(app: App, at: Point, files: string[]): Promise<void> {
  return drop(app, at, [], files);
}

export function dropText(app: App, at: Point, text: string): Promise<void> {
  return drop(app, at, [{ mimeType: 'text/plain', data: text }], []);
}

export function resize(app: App, width: number, height: number): Promise<void> {
  return app.electron.evaluate(
    ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setSize(size.width, size.height),
    { width, height },
  );
}

declare const axe: typeof Axe;

/** A page's frame admits no script from outside, axe included. */
export async function seriousViolations({ window }: Pick<App, 'window'>): Promise<string[]> {
  // Once for each load of the window: sending and compiling axe takes longer than a check.
  if (!(await window.evaluate(() => 'axe' in globalThis)))
    await window.evaluate(readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8'));
  return window.evaluate(async () => {
    const { violations } = await axe.run({ exclude: ['.xterm-rows'] }, { iframes: false, resultTypes: ['violations'] });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 120))}`);
  });
}
