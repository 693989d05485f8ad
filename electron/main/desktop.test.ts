// The desktop shell's rules for macOS, with Electron's part stood in for. None has been run there.

import { EventEmitter } from 'node:events';
import { app, dialog } from 'electron';
import { expect, test, vi } from 'vitest';
import { desktopHandlers } from './desktop-handlers';
import { isInPassingFolder, offerMoveToApplications } from './install-folder';
import { notifyOfInbox } from './notifications';
import { Outbox } from './outbox';

vi.mock('electron', async () => {
  const { EventEmitter } = await import('node:events');
  class Notification extends EventEmitter {
    static isSupported = () => true;
    show = () => this.emit('failed');
  }
  const app = {
    dock: { bounce: vi.fn() },
    setBadgeCount: vi.fn(),
    whenReady: vi.fn(),
    getPath: () => '/home',
    moveToApplicationsFolder: vi.fn(() => true),
  };
  return { app, Notification, dialog: { showMessageBox: vi.fn() } };
});

test('a notification that fails bounces the Dock icon, and the user is told once', () => {
  const [events, warn] = [new EventEmitter(), vi.fn()];
  notifyOfInbox(events, { settings: { notifications: true }, setTitle: () => {} }, warn);
  const items = ['one', 'two'].map((key) => ({ key, sessionId: key, kind: 'blocked', title: key, text: 'Asks' }));
  events.emit('inbox', { waiting: items, arrived: items });
  expect(app.dock.bounce).toHaveBeenCalledTimes(2);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('the Dock icon bounces instead')]]);
});

test('commands and reveals wait, in order, for a window that is still loading', () => {
  const heard = [];
  const outbox = new Outbox((name, payload) => heard.push(`${name} ${payload}`));
  outbox.send('command', 'quit');
  outbox.send('reveal', 'tab');
  expect(heard).toEqual([]);
  outbox.release();
  outbox.send('command', 'find');
  outbox.hold();
  outbox.send('command', 'later');
  expect(heard).toEqual(['command quit', 'reveal tab', 'command find']);
});

test('an app in a place that will go away offers to move', async () => {
  const places = ['/private/var/x/AppTranslocation/1/d', '/Volumes/Recto 0.1', '/Applications'];
  const executables = places.map((place) => `${place}/Recto.app/Contents/MacOS/Recto`);
  expect(executables.map((path) => isInPassingFolder(path, 'darwin'))).toEqual([true, true, false]);
  expect(isInPassingFolder(executables[0], 'linux')).toBe(false);
  dialog.showMessageBox.mockResolvedValueOnce({ response: 1 }).mockResolvedValueOnce({ response: 0 });
  expect([await offerMoveToApplications(), await offerMoveToApplications()]).toEqual([false, true]);
  expect(app.moveToApplicationsFolder).toHaveBeenCalledTimes(1);
});

test('the folder picker opens beside the latest workspace', async () => {
  const askToOpen = vi.fn();
  for (const recentFolders of [['/code/shop', '/other/old'], []])
    await desktopHandlers({}, {}, { settings: { recentFolders }, askToOpen }, {})['workspaces.pick']();
  expect(askToOpen.mock.calls.map(([{ defaultPath }]) => defaultPath)).toEqual(['/code', '/home']);
});
