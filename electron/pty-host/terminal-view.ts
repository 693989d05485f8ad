import { StreamEvent, type StreamMessage, type ViewerMessage } from '@shared/terminal-stream';
import { connectTo } from '../system/home/sockets';
import type { FrameSocket } from '../system/link/frame-socket';
import { keepTrying } from '../system/link/reconnect';
import type { PtyHostLink } from './host-link';
import { PROTOCOL_VERSION } from './protocol';

/**
 * One terminal's stream, on a connection of its own, so that a flood in one tab delays no other. If the connection
 * drops while the terminal lives, it is made again, and the PTY host begins with a fresh picture.
 */
export class TerminalView {
  /** Resolves when the terminal is gone, or `close` was called. */
  readonly closed: Promise<void>;
  private readonly closing = new AbortController();
  private socket: FrameSocket | undefined;
  /** The latest size and visibility, which a new connection must be told. */
  private readonly wishes = new Map<string, ViewerMessage>();
  private readonly unsentInput: ViewerMessage[] = [];

  constructor(
    private readonly ptyHost: Pick<PtyHostLink, 'home' | 'terminals'>,
    private readonly terminalId: string,
    private readonly onMessage: (message: StreamMessage) => void,
  ) {
    this.closed = keepTrying(() => this.stream(), this.closing.signal).then(() => {});
  }

  send(message: ViewerMessage): void {
    if (message.type === 'resize' || message.type === 'visible') this.wishes.set(message.type, message);
    if (this.socket) this.socket.send(message);
    else if (message.type === 'input') this.unsentInput.push(message);
  }

  close(): void {
    this.closing.abort();
    this.socket?.close();
  }

  /** Lasts as long as one connection does. Gives true if there is no point in another. */
  private async stream(): Promise<true | undefined> {
    const { terminals, home } = this.ptyHost;
    if (!terminals) return undefined;
    if (!terminals.has(this.terminalId)) return true;
    const socket = await connectTo(home, 'host').catch(() => undefined);
    if (!socket || this.closing.signal.aborted) return void socket?.close();
    // A copy: a Buffer is a view of a larger block, all of which would be cloned on its way to the window.
    socket.onMessage = (message) =>
      this.onMessage(message instanceof Uint8Array ? new Uint8Array(message) : StreamEvent.parse(message));
    socket.send({ hello: PROTOCOL_VERSION, view: this.terminalId });
    for (const message of [...this.wishes.values(), ...this.unsentInput.splice(0)]) socket.send(message);
    this.socket = socket;
    await socket.closed;
    this.socket = undefined;
    return undefined;
  }
}
