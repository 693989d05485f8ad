import { CHANNELS } from '@shared/bridge';
import { requests } from '@shared/contract';
import { Id } from '@shared/ids';
import { ViewerMessage } from '@shared/terminal-stream';
import { clipboard, ipcMain, type MessagePortMain } from 'electron';
import { z } from 'zod';
import type { Core } from '../core/core';
import { dispatch, type Handlers } from '../system/link/calls';
import type { AppWindow } from './window';
import type { WindowRequests } from './window-requests';

/** Connects the window to the core: its requests, its terminals, and the events that keep it current. */
export function serveWindow(
  core: Core,
  window: AppWindow,
  asked: WindowRequests,
  handlers: Handlers<typeof requests>,
): void {
  /** What the window asks to open is for the window to show. */
  const asWindows = (name: string, input: unknown): unknown => {
    const schema = Object.hasOwn(requests, name) && requests[name as keyof typeof requests].input;
    // A window that goes to the new tab by itself says so with `viewer: undefined`.
    return schema instanceof z.ZodObject && 'viewer' in schema.shape
      ? { ...Object(input), viewer: 'viewer' in Object(input) ? undefined : window.view.name }
      : input;
  };
  asked.respondWith((event, name, input) =>
    window.isSender(event)
      ? dispatch(requests, handlers, name, asWindows(name, input))
      : { error: 'Only the window may ask that.' },
  );
  ipcMain.on(CHANNELS.terminal, (event, terminalId: unknown) => {
    const [port] = event.ports;
    const id = Id.safeParse(terminalId).data;
    if (port && id && window.isSender(event)) relayTerminal(core, id, port);
  });
  core.events
    .on('state', (state) => window.send('state', state))
    .on('pages', (change) => window.send('pages', change))
    .on('history', (activity) => window.send('history', activity))
    .on('runs', () => window.send('runs', undefined))
    .on('answers', (change) => window.send('answers', change))
    .on('show', (invitation) => window.view.isMeant(invitation) && window.send('show', invitation))
    .on('copy', ({ id, text }) => void (id === window.view.front.id && clipboard.writeText(text)));
}

/** Joins a visible terminal's port to its stream, until either end closes. */
function relayTerminal(core: Core, terminalId: string, port: MessagePortMain): void {
  const view = core.viewTerminal(terminalId, (message) => port.postMessage(message));
  void view.closed.then(() => port.close());
  port.on('close', () => view.close());
  port.on('message', ({ data }) => {
    const message = ViewerMessage.safeParse(data).data;
    if (message) view.send(message);
  });
  port.start();
}
