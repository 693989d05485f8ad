import { randomUUID, subtle } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { decode, encode } from '@msgpack/msgpack';
import { LIMITS } from '@shared/limits';
import { HEARTBEAT_MS, Hello, KEY_ALGORITHM, statementOf, type ToPhone } from '@shared/phone-link';
import type { WebSocket } from 'ws';

const PROOF_MS = 20_000;
/** A phone that has been put away sends no heartbeat, and may never say that it has gone. */
const SILENCE_MS = 3 * HEARTBEAT_MS;
const GOODBYE_MS = 1000;
const DECODING = { maxArrayLength: 100_000, maxMapLength: 10_000 };

async function isSigned({ publicKey, signature }: Hello, statement: string): Promise<boolean> {
  const key = await subtle.importKey('raw', Buffer.from(publicKey), KEY_ALGORITHM, false, ['verify']);
  return subtle.verify(KEY_ALGORITHM, key, Buffer.from(signature), Buffer.from(statement));
}

/** One connection. Until it is trusted it may send little. Anything malformed ends it. */
export class PhoneSocket {
  onMessage: (message: unknown) => void = () => {};
  isOpen = true;
  isTrusted = false;
  readonly closed: Promise<void>;

  constructor(
    private readonly link: WebSocket,
    wire: Duplex,
  ) {
    const silence = setTimeout(() => this.close(), SILENCE_MS).unref();
    let bytes = 0;
    // On the wire, since the library holds a message until it is whole.
    wire.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      silence.refresh();
      if (!this.isTrusted && bytes > LIMITS.strangerBytes) this.close();
    });
    link.on('error', () => this.close());
    link.on('message', (data: Buffer) => {
      try {
        if (this.isOpen) this.onMessage(decode(data, DECODING));
      } catch {
        this.close();
      }
    });
    this.closed = new Promise((resolve) =>
      link.once('close', () => {
        this.isOpen = false;
        clearTimeout(silence);
        resolve();
      }),
    );
  }

  /** How much has been sent that the network has not taken. */
  get backlog(): number {
    return this.link.bufferedAmount;
  }

  /** Has the other side sign a challenge. Undefined, and closed, if it does not. */
  async proof(origin: string): Promise<{ id: string; hello: Hello } | undefined> {
    const challenge = randomUUID();
    const timer = setTimeout(() => this.close(), PROOF_MS).unref();
    this.send({ type: 'challenge', challenge });
    const first = await Promise.race([this.closed, new Promise((resolve) => (this.onMessage = resolve))]);
    clearTimeout(timer);
    // While the user matches the digits, the phone sends only its heartbeat.
    this.onMessage = () => this.send({ type: 'heartbeat', now: Date.now() });
    const hello = Hello.safeParse(first).data;
    if (hello && (await isSigned(hello, statementOf(origin, challenge)).catch(() => false)) && this.isOpen)
      return { id: Buffer.from(hello.publicKey).toString('base64url'), hello };
    this.close();
    return undefined;
  }

  trust(): void {
    this.isTrusted = true;
  }

  /** `onSent` is called once the network has taken it. */
  send(message: ToPhone, onSent?: () => void): void {
    if (this.isOpen) this.link.send(encode(message, { ignoreUndefined: true }), onSent);
  }

  /** From this call on, nothing is heard from it and nothing else is told to it. */
  refuse(why: string | undefined): void {
    this.send({ type: 'refused', why });
    this.isOpen = false;
    this.link.close();
    setTimeout(() => this.close(), GOODBYE_MS).unref();
  }

  close(): void {
    this.isOpen = false;
    this.link.terminate();
  }
}
