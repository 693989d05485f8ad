import { CHANNELS } from '@shared/bridge';
import { type IpcMainInvokeEvent, ipcMain } from 'electron';

type Responder = (event: IpcMainInvokeEvent, name: string, input: unknown) => unknown;

export interface WindowRequests {
  respondWith(responder: Responder): void;
}

/** The window may have loaded before the core has. What it asks meanwhile waits. */
export function takeWindowRequests(): WindowRequests {
  const { promise, resolve } = Promise.withResolvers<Responder>();
  ipcMain.handle(CHANNELS.request, async (event, name: string, input: unknown) => (await promise)(event, name, input));
  return { respondWith: resolve };
}
