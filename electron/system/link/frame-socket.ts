import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { ensurePrivateFolder } from '../files/files';

const HEADER_BYTES = 5;
const JSON_FRAME = 0;
const BYTES_FRAME = 1;
/** Above the largest snapshot of a scrollback. */
const MAX_FRAME_BYTES = 256 << 20;

/** A frame is a 32-bit length, one byte that says JSON or raw bytes, and the payload. */
export function encodeFrame(message: object): Buffer {
  const isBytes = message instanceof Uint8Array;
  const payload = isBytes ? message : Buffer.from(JSON.stringify(message));
  const frame = Buffer.allocUnsafe(HEADER_BYTES + payload.length);
  frame.writeUInt32BE(payload.length, 0);
  frame[4] = isBytes ? BYTES_FRAME : JSON_FRAME;
  frame.set(payload, HEADER_BYTES);
  return frame;
}

export class FrameDecoder {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = HEADER_BYTES;

  /** The messages that this chunk completes. Throws on anything that is not a frame. */
  push(chunk: Buffer): unknown[] {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.needed) return [];
    let rest = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    const messages: unknown[] = [];
    for (;;) {
      this.needed = HEADER_BYTES;
      if (rest.length < this.needed) break;
      this.needed += rest.readUInt32BE(0);
      if (this.needed > MAX_FRAME_BYTES || (rest[4] ?? 0) > BYTES_FRAME) throw new Error('Not a frame.');
      if (rest.length < this.needed) break;
      const payload = rest.subarray(HEADER_BYTES, this.needed);
      messages.push(rest[4] === BYTES_FRAME ? payload : JSON.parse(payload.toString()));
      rest = rest.subarray(this.needed);
    }
    this.chunks = rest.length ? [rest] : [];
    this.buffered = rest.length;
    return messages;
  }
}

/** A local socket that carries frames. A peer whose message makes `onMessage` throw is hung up on. */
export class FrameSocket {
  onMessage: (message: unknown) => void = () => {};
  readonly closed: Promise<void>;

  constructor(private readonly socket: Socket) {
    const decoder = new FrameDecoder();
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.on('error', () => socket.destroy());
    socket.on('data', (chunk: Buffer) => {
      try {
        for (const message of decoder.push(chunk)) this.onMessage(message);
      } catch {
        socket.destroy();
      }
    });
  }

  static async connect(path: string): Promise<FrameSocket> {
    const socket = connect(path);
    await once(socket, 'connect');
    return new FrameSocket(socket);
  }

  send(message: object): void {
    if (this.socket.writable) this.socket.write(encodeFrame(message));
  }

  close(): void {
    this.socket.end();
  }
}

/** Listens on a socket that only this user can reach. Refuses if a live process already does. */
export async function listenPrivately(path: string, onConnection: (socket: FrameSocket) => void): Promise<Server> {
  if (process.platform !== 'win32') {
    await ensurePrivateFolder(dirname(path));
    const other = await FrameSocket.connect(path).catch(() => undefined);
    other?.close();
    if (other) throw new Error(`Another process is listening on ${path}.`);
    await rm(path, { force: true });
  }
  const server = createServer((socket) => onConnection(new FrameSocket(socket)));
  await once(server.listen(path), 'listening');
  return server;
}
