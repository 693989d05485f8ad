import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import type { Duplex } from 'node:stream';
import { codeOf } from '@shared/errors';
import { ensurePrivateFolder } from '../files/files';
import type { Channel } from './channel';

const HEADER_BYTES = 5;
const JSON_FRAME = 0;
const BYTES_FRAME = 1;
/** Above the largest snapshot of a scrollback. */
const MAX_FRAME_BYTES = 256 << 20;

const NOBODY_LISTENS = ['ENOENT', 'ENOTDIR', 'ENOTSOCK', 'ECONNREFUSED'];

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

  constructor(private readonly maxBytes: number = MAX_FRAME_BYTES) {}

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
      if (this.needed > this.maxBytes || (rest[4] ?? 0) > BYTES_FRAME) throw new Error('Not a frame.');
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

/** Frames over a socket, or over a process's input and output. A peer whose message makes `onMessage` throw is hung up on. */
export class FrameSocket implements Channel {
  onMessage: (message: unknown) => void = () => {};
  readonly closed: Promise<void>;

  constructor(
    private readonly stream: Duplex,
    maxFrameBytes?: number,
  ) {
    const decoder = new FrameDecoder(maxFrameBytes);
    this.closed = new Promise((resolve) => stream.once('close', () => resolve()));
    stream.on('error', () => stream.destroy()).on('end', () => this.close());
    stream.on('data', (chunk: Buffer) => {
      try {
        for (const message of decoder.push(chunk)) this.onMessage(message);
      } catch {
        stream.destroy();
      }
    });
  }

  static async connect(path: string): Promise<FrameSocket> {
    const socket = connect(path);
    await once(socket, 'connect');
    return new FrameSocket(socket);
  }

  /** Undefined only if nobody listens there. Any other failure, such as a full backlog, is no proof of that, and throws. */
  static connectIfListening(path: string): Promise<FrameSocket | undefined> {
    return FrameSocket.connect(path).catch((error: unknown) => {
      if (NOBODY_LISTENS.includes(codeOf(error) ?? '')) return undefined;
      throw error;
    });
  }

  send(message: object): void {
    if (this.stream.writable) this.stream.write(encodeFrame(message));
  }

  /** At once: waiting for a stalled peer to agree would keep this process alive. */
  close(): void {
    this.stream.destroy();
  }
}

/** Listens on a socket that only this user can reach. Refuses if a live process already does. */
export function listenPrivately(path: string, onConnection: (socket: FrameSocket) => void): Promise<Server> {
  return listenForStreams(path, (socket) => onConnection(new FrameSocket(socket)));
}

/** The same, for a protocol other than our frames. */
export async function listenForStreams(path: string, onConnection: (socket: Socket) => void): Promise<Server> {
  if (process.platform !== 'win32') {
    await ensurePrivateFolder(dirname(path));
    const other = await FrameSocket.connectIfListening(path);
    other?.close();
    if (other) throw new Error(`Another process is listening on ${path}.`);
    await rm(path, { force: true });
  }
  const server = createServer(onConnection);
  await once(server.listen(path), 'listening');
  return server;
}
