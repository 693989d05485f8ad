import { Terminal } from '@xterm/xterm';

const ACK_EVERY = 4000;

const ipc = Reflect.get(window, 'ipc') as {
  send(channel: string, ...args: unknown[]): void;
  on(channel: string, listener: (data: string) => void): void;
};
const [cols = 80, rows = 24] = location.hash.slice(1).split('x').map(Number);
const views: HTMLElement[] = [];

function show(index: number): void {
  for (const [at, view] of views.entries()) view.hidden = at !== index;
}

function open(command: string[]): void {
  const terminal = new Terminal({ cols, rows, scrollback: 10_000, fontSize: 13, fontFamily: 'monospace' });
  const view = Object.assign(document.createElement('div'), { className: 'terminal-view', terminal });
  const id = views.push(view) - 1;
  document.body.append(view);
  show(id);
  terminal.open(view);
  terminal.focus();
  let parsed = 0;
  terminal.onData((data) => ipc.send('input', id, data));
  ipc.on(`data-${id}`, (data) =>
    terminal.write(data, () => {
      parsed += data.length;
      if (parsed < ACK_EVERY) return;
      ipc.send('ack', id, parsed);
      parsed = 0;
    }),
  );
  ipc.send('open', id, command, cols, rows);
}

Object.assign(window, { openTerminal: open, showTerminal: show });
open(['bash']);
