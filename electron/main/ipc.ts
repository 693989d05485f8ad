import { CHANNELS } from '@shared/bridge';
import { requests } from '@shared/contract';
import { Id } from '@shared/ids';
import { conversationKey } from '@shared/page';
import { clipboard, ipcMain } from 'electron';
import type { ConversationPages } from '../core/pages/conversation-pages';
import { dispatch } from '../system/link/calls';
import { batch } from '../system/scheduling';
import { appStateOf } from './app-state';
import type { AllHandlers } from './handlers/handlers';
import type { Recto } from './recto';
import { relayTerminal } from './terminal-relay';
import type { AppWindow } from './window';

/** Connects the window to the app: its requests, its terminals, and the events that keep it current. */
export function serveWindow(recto: Recto, window: AppWindow, handlers: AllHandlers): void {
  ipcMain.handle(CHANNELS.request, (event, name: string, input: unknown) =>
    window.isSender(event) ? dispatch(requests, handlers, name, input) : { error: 'Only the window may ask that.' },
  );
  ipcMain.on(CHANNELS.terminal, (event, terminalId: unknown) => {
    const [port] = event.ports;
    const id = Id.safeParse(terminalId).data;
    if (port && id && window.isSender(event)) void relayTerminal(recto, id, port);
  });

  let lastSent = '';
  const sendState = (): void => {
    const state = appStateOf(recto);
    const text = JSON.stringify(state);
    if (text !== lastSent) window.send('state', state);
    lastSent = text;
  };
  recto.on('settled', sendState);
  recto.runs.on('change', () => window.send('runs', undefined));

  const changed = new Map<string, { pages: ConversationPages; names: Set<string> }>();
  const sendPages = batch(() => {
    for (const { pages, names } of changed.values()) {
      window.send('pages', {
        conversation: pages.folder.conversation,
        changed: [...names].flatMap((name) => pages.summary(name) ?? []),
        removed: [...names].filter((name) => !pages.records.has(name)),
      });
    }
    changed.clear();
  }, 0);
  recto.pages.on('change', (pages, name) => {
    const key = conversationKey(pages.folder.conversation);
    changed.set(key, { pages, names: (changed.get(key)?.names ?? new Set<string>()).add(name) });
    sendPages();
  });

  recto.host.on('event', (event) => {
    // Only the tab in front: a program in another must not replace what the user has just copied.
    if (event.event === 'copy' && event.id === recto.sessions.active?.terminal?.id)
      void clipboard.writeText(event.text);
  });
}
