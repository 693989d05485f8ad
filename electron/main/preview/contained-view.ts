import { setTimeout as delay } from 'node:timers/promises';
import { type WebContents, WebContentsView, type WebPreferences } from 'electron';
import type { z } from 'zod';
import inspectorScript from '../../../renderer/frame/preview/inspector.ts?bundle=iife';
import { partitionFor, REFUSED_URL, type RequestWatcher, watchers } from './partition';

const OUR_WORLD = 1001;
const ANSWER_MS = 4000;

export const CONTAINED: WebPreferences = {
  sandbox: true,
  contextIsolation: true,
  spellcheck: false,
  disableDialogs: true,
  focusOnNavigation: false,
  navigateOnDragDrop: false,
};

/** A browser's view with nothing of ours in it: no preload and no Node. Chromium has already made a pop-up's contents. */
export function containedView(scope: string, watcher: RequestWatcher, popUp?: WebContents): WebContentsView {
  const webPreferences = { ...CONTAINED, session: partitionFor(scope) };
  const view = new WebContentsView({ webPreferences, ...(popUp && { webContents: popUp }) });
  const { webContents: contents } = view;
  const { id } = contents;
  view.setBackgroundColor('#ffffff');
  view.setVisible(false);
  watchers.set(id, watcher);
  contents.once('destroyed', () => watchers.delete(id));
  contents.on('will-redirect', (event) => event.url === REFUSED_URL && event.preventDefault());
  contents.on('will-prevent-unload', (event) => event.preventDefault());
  contents.on('select-client-certificate', (event, _url, _list, choose) => {
    event.preventDefault();
    (choose as () => void)();
  });
  return view;
}

/** A page that is hung, or that never ends loading, would keep us waiting for ever. */
export async function inTime<T>(work: Promise<T>, limitMs: number = ANSWER_MS): Promise<T> {
  const late = delay(limitMs, undefined, { ref: false }).then(() =>
    Promise.reject(new Error('The preview is not responding.')),
  );
  late.catch(() => {});
  return Promise.race([work, late]);
}

/** Calls a function of `inspector.ts` in the view's page, and checks what it gives. */
export async function inspect<T>(
  { webContents }: WebContentsView,
  result: z.ZodType<T>,
  name: string,
  ...args: unknown[]
): Promise<T> {
  // An element with that id would stand in for the global, but would not be an own property.
  const code = `if (!Object.hasOwn(globalThis, 'inspector')) { ${inspectorScript} }\ninspector.${name}(...${JSON.stringify(args)})`;
  return result.parse(await inTime(webContents.executeJavaScriptInIsolatedWorld(OUR_WORLD, [{ code }])));
}

export async function pictureOf({ webContents }: WebContentsView): Promise<Uint8Array> {
  const picture = await inTime(webContents.capturePage());
  if (picture.isEmpty()) throw new Error('The preview has drawn nothing yet.');
  return picture.toPNG();
}
