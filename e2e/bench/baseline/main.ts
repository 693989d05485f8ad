// The yardstick: one window, node-pty wired straight to xterm.js with flow control, and nothing else.
import { join } from 'node:path';
import { app, BrowserWindow, ipcMain, Menu } from 'electron';
import { type IPty, spawn } from 'node-pty';

const PAUSE_ABOVE = 100_000;
const RESUME_BELOW = 5000;

const terminals: { pty: IPty; unacknowledged: number }[] = [];

ipcMain.on('open', ({ sender }, id: number, [file, ...args]: [string, ...string[]], cols: number, rows: number) => {
  const terminal = { pty: spawn(file, args, { cols, rows, name: 'xterm-256color' }), unacknowledged: 0 };
  terminals[id] = terminal;
  terminal.pty.onData((data) => {
    terminal.unacknowledged += data.length;
    if (terminal.unacknowledged > PAUSE_ABOVE) terminal.pty.pause();
    if (!sender.isDestroyed()) sender.send(`data-${id}`, data);
  });
});
ipcMain.on('input', (_event, id: number, data: string) => terminals[id]?.pty.write(data));
ipcMain.on('ack', (_event, id: number, length: number) => {
  const terminal = terminals[id];
  if (!terminal) return;
  terminal.unacknowledged -= length;
  if (terminal.unacknowledged < RESUME_BELOW) terminal.pty.resume();
});

Menu.setApplicationMenu(null);
void app.whenReady().then(() => {
  const window = new BrowserWindow({
    width: 1360,
    height: 860,
    webPreferences: { preload: join(__dirname, 'preload.js') },
  });
  return window.loadFile(join(__dirname, 'index.html'), { hash: process.env.BASELINE_SIZE });
});
