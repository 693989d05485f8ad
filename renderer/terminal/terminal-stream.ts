import { CHANNELS } from '@shared/bridge';
import {
  BEGIN_SNAPSHOT,
  END_SNAPSHOT,
  moveCursorPastEdge,
  type StreamMessage,
  type ViewerMessage,
} from '@shared/terminal-stream';
import type { Terminal } from '@xterm/xterm';
import { leastContrast } from './contrast';

/** Acknowledging every echo would double the messages for each key. Well under the PTY host's backlog. */
const ACK_BYTES = 8 * 1024;

/** Plays one of the PTY host's terminals into a visible one, and carries its input back. */
export class TerminalStream {
  private readonly port: MessagePort;
  private parsedBytes = 0;
  private isReplaying = false;

  constructor(
    private readonly terminal: Terminal,
    terminalId: string,
  ) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.port.onmessage = ({ data }: MessageEvent<StreamMessage>) => this.play(data);
    window.postMessage({ channel: CHANNELS.terminal, terminalId }, '*', [port2]);
    terminal.onData((data) => {
      // xterm reports its focus when that mode is set, which a replay does again.
      if (!this.isReplaying || (data !== '\x1b[I' && data !== '\x1b[O')) this.send({ type: 'input', data });
    });
    terminal.onBinary((data) => this.send({ type: 'input', data, binary: true }));
  }

  send(message: ViewerMessage): void {
    this.port.postMessage(message);
  }

  close(): void {
    this.port.close();
  }

  private play(message: StreamMessage): void {
    const { terminal } = this;
    if (message instanceof Uint8Array) {
      terminal.write(message, () => this.acknowledge(message.length));
      return;
    }
    if (message.type === 'colors') {
      terminal.options.minimumContrastRatio = leastContrast(message.areStale);
      return;
    }
    if (message.type === 'snapshot')
      terminal.write(BEGIN_SNAPSHOT, () => {
        this.isReplaying = true;
      });
    // Not in a write's callback: xterm first parses all that is waiting, which by then includes later output.
    terminal.resize(message.cols, message.rows);
    if (message.type !== 'snapshot') return;
    terminal.write(message.data, () => message.isPastEdge && moveCursorPastEdge(terminal));
    terminal.write(END_SNAPSHOT + message.unfinished, () => {
      this.isReplaying = false;
      this.send({ type: 'snapshot-drawn' });
    });
  }

  private acknowledge(bytes: number): void {
    this.parsedBytes += bytes;
    if (this.parsedBytes < ACK_BYTES) return;
    this.send({ type: 'ack', bytes: this.parsedBytes });
    this.parsedBytes = 0;
  }
}
