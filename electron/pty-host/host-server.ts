import { isDeepStrictEqual } from 'node:util';
import { TERMINAL_COLORS } from '@shared/terminal-colors';
import { ViewerMessage } from '@shared/terminal-stream';
import { type Handlers, serveCalls } from '../system/link/calls';
import type { FrameSocket } from '../system/link/frame-socket';
import { HostedTerminal } from './hosted-terminal';
import { Pacer } from './pacer';
import { Hello, PROTOCOL_VERSION, type PtyHostEvent, ptyHostCalls, type Welcome } from './protocol';
import { Viewer } from './viewer';

/** Serves terminals to whoever connects. It knows no agent and no product rule. */
export class PtyHostServer {
  private readonly terminals = new Map<string, HostedTerminal>();
  private readonly connections = new Set<FrameSocket>();
  private readonly clients = new Set<FrameSocket>();
  private readonly views = new Map<FrameSocket, string>();
  private readonly pacer = new Pacer();
  private colors = TERMINAL_COLORS.dark;

  constructor(private readonly onDisconnect: () => void) {}

  get isUnused(): boolean {
    return this.terminals.size === 0 && this.connections.size === 0;
  }

  accept(socket: FrameSocket): void {
    this.connections.add(socket);
    socket.onMessage = (message) => {
      const { view } = Hello.parse(message);
      if (view) this.serveView(socket, view);
      else this.serveClient(socket);
    };
    void socket.closed.then(() => {
      for (const group of [this.connections, this.clients, this.views]) group.delete(socket);
      this.onDisconnect();
    });
  }

  private serveClient(socket: FrameSocket): void {
    const running = [...this.terminals.values()].flatMap(({ info: { id, pid, exit } }) => (exit ? [] : { id, pid }));
    socket.send({ protocol: PROTOCOL_VERSION, pid: process.pid, running } satisfies Welcome);
    this.clients.add(socket);
    serveCalls(socket, ptyHostCalls, this.handlers);
  }

  private serveView(socket: FrameSocket, id: string): void {
    const terminal = this.find(id);
    const viewer = new Viewer(terminal.emulator, (message) => socket.send(message));
    terminal.addViewer(viewer);
    this.views.set(socket, id);
    socket.onMessage = (raw) => {
      const message = ViewerMessage.parse(raw);
      if (message.type === 'input') terminal.input(message.data, message.binary);
      else if (message.type === 'resize') terminal.resize(message);
      else if (message.type === 'ack') viewer.acknowledge(message.bytes);
      else if (message.type === 'visible') viewer.setVisible(message.visible);
      else viewer.snapshotDrawn();
    };
    void socket.closed.then(() => {
      terminal.viewers.delete(viewer);
      viewer.dispose();
    });
  }

  private readonly handlers: Handlers<typeof ptyHostCalls> = {
    list: () => [...this.terminals.values()].map(({ info }) => info),
    spawn: (request) => {
      if (this.terminals.has(request.id)) throw new Error(`The terminal ${request.id} already exists.`);
      const emit = (event: PtyHostEvent): void => {
        for (const client of this.clients) client.send(event);
      };
      const terminal = new HostedTerminal(request, this.pacer, () => this.colors, emit);
      this.terminals.set(request.id, terminal);
      return terminal.info;
    },
    remove: ({ id }) => {
      for (const [socket, viewed] of this.views) if (viewed === id) socket.close();
      this.terminals.get(id)?.remove();
      this.terminals.delete(id);
    },
    screen: ({ id, scrollback }) => this.find(id).emulator.screen(scrollback),
    write: ({ id, data, ifSequence }) => {
      const terminal = this.find(id);
      if (ifSequence !== undefined && ifSequence !== terminal.emulator.screen().sequence) return false;
      terminal.input(data);
      return true;
    },
    setColors: (colors) => {
      if (isDeepStrictEqual(colors, this.colors)) return;
      this.colors = colors;
      for (const terminal of this.terminals.values()) terminal.noteNewColors();
    },
  };

  private find(id: string): HostedTerminal {
    const terminal = this.terminals.get(id);
    if (!terminal) throw new Error(`There is no terminal ${id}.`);
    return terminal;
  }
}
