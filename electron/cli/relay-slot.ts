// The tool server's end of one relay. `system/home/relay.ts` has the other.
import { constants, openSync, renameSync, rmSync } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import type { CallingProcess } from '../agents/caller-rule';
import { TaskQueue } from '../system/scheduling';

/** The relay's descriptor for its replies. */
const REPLIES_FD = 8;

function openPipe(folder: string, name: string, isOurs: boolean): Socket {
  // Opening a pipe only to write would fail while nobody reads it.
  const fd = openSync(join(folder, name), (isOurs ? constants.O_RDWR : constants.O_RDONLY) | constants.O_NONBLOCK);
  // A relay that has gone is noticed by the end of its replies.
  return new Socket({ fd, readable: !isOurs, writable: isOurs }).on('error', () => {});
}

async function wordsOf(pid: number, name: 'cmdline' | 'environ'): Promise<string[]> {
  return (await readFile(`/proc/${pid}/${name}`, 'utf8')).split('\0').slice(0, -1);
}

export class RelaySlot {
  readonly input: Socket;
  /** The relay's first line. Undefined if the slot is closed before one comes. */
  readonly greeting: Promise<string | undefined>;
  private readonly orders: Socket;
  private readonly replies: Socket;
  private readonly lines: AsyncIterator<string, undefined>;
  private readonly queue = new TaskQueue();

  /** The folder is moved into view only once its pipes are open, or a relay would take the server for dead. */
  constructor(
    hidden: string,
    private readonly folder: string,
  ) {
    this.orders = openPipe(hidden, 'orders', true);
    this.input = openPipe(hidden, 'input', false);
    this.replies = openPipe(hidden, 'replies', false);
    renameSync(hidden, folder);
    const lines = createInterface({ input: this.replies });
    this.lines = lines[Symbol.asyncIterator]();
    this.replies.once('close', () => {
      lines.close();
      this.close();
    });
    this.greeting = this.lines.next().then(({ value }) => value);
  }

  /** Undefined if the pid that the relay gave is not its own here, as when it runs in a container. */
  async findCaller(): Promise<(CallingProcess & { args: string[] }) | undefined> {
    const [pid = 0, argumentCount = 0] = (await this.greeting)?.split(' ').map(Number) ?? [];
    const pipe = await readlink(`/proc/${pid}/fd/${REPLIES_FD}`).catch(() => '');
    if (pipe !== join(this.folder, 'replies')) return undefined;
    this.remove();
    const [words, variables] = await Promise.all([wordsOf(pid, 'cmdline'), wordsOf(pid, 'environ')]);
    const env = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s)));
    return { pid, env, args: words.slice(words.length - argumentCount) };
  }

  /** Resolves once the relay has carried it out. `file` takes an argument's number, from 1. */
  order(order: 'stdin' | 'file' | 'begun' | 'stdout' | 'stderr', number = 0, bytes?: Buffer): Promise<void> {
    return this.queue.run(async () => {
      this.orders.write(`${order} ${number}\n`);
      if (bytes) this.orders.write(bytes);
      if ((await this.lines.next()).done) throw new Error('The relay has gone.');
    });
  }

  printLine(stream: 'stdout' | 'stderr', line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    this.order(stream, bytes.length, bytes).catch(() => {});
  }

  /** A write is done only when the relay has written it on. */
  openStdout(): Writable {
    const write = (bytes: Buffer, _encoding: unknown, done: (error?: Error) => void): void =>
      void this.order('stdout', bytes.length, bytes).then(() => done(), done);
    return new Writable({ highWaterMark: 0, write });
  }

  /** With no code, the relay goes on to run `webpane` in a process of its own. */
  async end(exitCode?: number): Promise<void> {
    const last = exitCode === undefined ? '' : `exit ${exitCode}\n`;
    await this.queue.run(() => new Promise((done) => this.orders.write(last, done)));
    this.close();
  }

  close(): void {
    this.remove();
    for (const pipe of [this.orders, this.input, this.replies]) pipe.destroy();
  }

  private remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
