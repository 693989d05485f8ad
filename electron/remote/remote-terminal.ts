import { LIMITS } from '@shared/limits';
import { StreamEvent, type StreamMessage, type TerminalSize, type ViewerMessage } from '@shared/terminal-stream';
import { asPlainText } from '../core/sessions/typing';
import { FrameSocket } from '../system/link/frame-socket';
import type { Connection } from './connection';
import type { Line } from './line';

/** Far more than a PTY host ever sends ahead of the window. A host that does is cut off before the window chokes. */
const AHEAD = { bytes: 4 << 20, events: 2000, snapshots: 64 };

/** One terminal on a host. It lasts through reconnections, so the window keeps its last screen meanwhile. */
export class RemoteTerminal {
  private readonly ending = Promise.withResolvers<void>();
  readonly closed = this.ending.promise;
  private socket: FrameSocket | undefined;
  /** The latest size and visibility, which a new connection must be told. Keys are never kept. */
  private readonly wishes = new Map<string, ViewerMessage>();
  private ahead = { bytes: 0, events: 0, snapshots: 0 };
  private size: TerminalSize | undefined;

  constructor(
    private readonly line: Line,
    private readonly terminalId: string,
    private readonly onMessage: (message: StreamMessage) => void,
    lastScreen: () => Promise<string | undefined>,
  ) {
    line.on('connected', this.attach);
    if (line.connection) this.attach(line.connection);
    else void lastScreen().then((text) => text && !this.size && this.showText(text));
  }

  send(message: ViewerMessage): void {
    if (message.type === 'resize' || message.type === 'visible') this.wishes.set(message.type, message);
    else if (message.type === 'ack') this.ahead.bytes = Math.max(0, this.ahead.bytes - message.bytes);
    else if (message.type === 'snapshot-drawn') this.ahead.snapshots = Math.max(0, this.ahead.snapshots - 1);
    else if (this.socket) this.takeSizeBack();
    if (message.type !== 'visible') this.ahead.events = 0;
    this.socket?.send(message);
  }

  close(): void {
    this.line.off('connected', this.attach);
    this.socket?.close();
    this.ending.resolve();
  }

  /** Another computer may have given the terminal its own size. It goes by the one that is typed at. */
  private takeSizeBack(): void {
    const wish = this.wishes.get('resize');
    if (wish?.type !== 'resize' || !this.size || (wish.cols === this.size.cols && wish.rows === this.size.rows)) return;
    this.size = wish;
    this.socket?.send(wish);
  }

  private showText(text: string): void {
    const lines = asPlainText(text).split('\n').slice(0, 1000);
    const cols = Math.min(1000, Math.max(80, ...lines.map(({ length }) => length)));
    const data = `\x1b[?7l\x1b[?25l${lines.join('\r\n')}`;
    this.onMessage({ type: 'snapshot', cols, rows: lines.length, data, unfinished: '', isPastEdge: false });
  }

  private readonly attach = (connection: Connection): void => {
    if (!connection.isOpen) return;
    const socket = new FrameSocket(connection.open('/terminal', { id: this.terminalId }), LIMITS.hostReplyBytes);
    this.socket = socket;
    this.ahead = { bytes: 0, events: 0, snapshots: 0 };
    socket.onMessage = (sent) => {
      const { ahead } = this;
      // A copy: a Buffer is a view of a larger block, all of which would be cloned on its way to the window.
      const message = sent instanceof Uint8Array ? new Uint8Array(sent) : StreamEvent.parse(sent);
      if (message instanceof Uint8Array) ahead.bytes += message.length;
      else {
        if (message.type !== 'colors') this.size = { cols: message.cols, rows: message.rows };
        ahead[message.type === 'snapshot' ? 'snapshots' : 'events']++;
      }
      if (ahead.bytes > AHEAD.bytes || ahead.events > AHEAD.events || ahead.snapshots > AHEAD.snapshots)
        return connection.close('It sent more than a terminal can take.');
      this.onMessage(message);
    };
    for (const wish of this.wishes.values()) socket.send(wish);
    void socket.closed.then(() => {
      if (this.socket === socket) this.socket = undefined;
    });
  };
}
