import type { InboxItem } from '@shared/app-state';
import { app, Notification } from 'electron';
import type { Core } from '../core/core';
import { escapeHtml } from '../formats/escape';
import type { AppWindow } from './window';

const BODY_CHARACTERS = 200;

/** Tells the user, outside the window, of what they are not looking at. */
export function notifyOfInbox(events: Core['events'], window: AppWindow, warn: (text: string) => void): void {
  let hasFailedBefore = false;
  // One for each session or run. Held, because a collected notification loses its click.
  const shown = new Map<string, { key: string; notification: Notification }>();

  const notify = ({ key, sessionId, runId, title, kind, text }: InboxItem): void => {
    const owner = sessionId ?? key;
    const isMoreUrgentShown = kind === 'finished' && shown.has(owner);
    if (!window.settings.notifications || !Notification.isSupported() || isMoreUrgentShown) return;
    const body = (kind === 'page' ? `Awaits your answer: ${text}` : text).slice(0, BODY_CHARACTERS);
    const notification = new Notification({
      title,
      // Notification servers on Linux read the body as markup.
      body: process.platform === 'linux' ? escapeHtml(body) : body,
    });
    notification.on('click', () => window.reveal({ key, sessionId, runId }));
    // macOS shows none for an app that is not signed or not allowed to, although it calls them supported.
    notification.on('failed', () => {
      app.dock?.bounce('informational');
      if (!hasFailedBefore)
        warn(
          `The system did not show a notification${app.dock ? ', so the Dock icon bounces instead' : ''}. Allow Recto's in the system's settings.`,
        );
      hasFailedBefore = true;
    });
    shown.get(owner)?.notification.close();
    shown.set(owner, { key, notification });
    notification.show();
  };

  let lastCount = 0;
  events.on('inbox', ({ waiting, arrived }) => {
    for (const [owner, { key, notification }] of shown) {
      if (waiting.some((item) => item.key === key)) continue;
      notification.close();
      shown.delete(owner);
    }
    arrived.forEach(notify);
    window.setTitle(waiting.length > 0 ? `(${waiting.length}) Recto` : 'Recto');
    if (waiting.length !== lastCount) app.setBadgeCount(waiting.length);
    lastCount = waiting.length;
  });
}
