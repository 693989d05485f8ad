import type { InboxItem } from '@shared/app-state';
import { app, Notification } from 'electron';
import { escapeHtml } from '../pages/render/escape';
import type { Recto } from './recto';
import type { AppWindow } from './window';

const BODY_CHARACTERS = 200;

/** Tells the user, outside the window, of what they are not looking at. */
export function notifyOfInbox(recto: Recto, window: AppWindow): void {
  const { attention, sessions } = recto;
  // One for each session. Held, because a collected notification loses its click.
  const shown = new Map<string, { key: string; notification: Notification }>();

  attention.on('arrived', ({ key, sessionId, kind, text }: InboxItem) => {
    const isMoreUrgentShown =
      kind === 'finished' && attention.items.some((item) => item.key === shown.get(sessionId)?.key);
    if (!recto.settings.notifications || !Notification.isSupported() || isMoreUrgentShown) return;
    const body = (kind === 'page' ? `Awaits your answer: ${text}` : text).slice(0, BODY_CHARACTERS);
    const notification = new Notification({
      title: sessions.get(sessionId).title,
      // Notification servers on Linux read the body as markup.
      body: process.platform === 'linux' ? escapeHtml(body) : body,
    });
    notification.on('click', () => {
      window.show();
      window.send('reveal', { key, sessionId });
    });
    shown.get(sessionId)?.notification.close();
    shown.set(sessionId, { key, notification });
    notification.show();
  });

  let lastCount = 0;
  recto.on('settled', () => {
    const waiting = attention.items.filter(({ sessionId }) => !attention.isInView(sessionId));
    for (const [sessionId, { key, notification }] of shown) {
      if (waiting.some((item) => item.key === key)) continue;
      notification.close();
      shown.delete(sessionId);
    }
    window.setTitle(waiting.length > 0 ? `(${waiting.length}) Recto` : 'Recto');
    if (waiting.length !== lastCount) app.setBadgeCount(waiting.length);
    lastCount = waiting.length;
  });
}
