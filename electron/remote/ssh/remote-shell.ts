import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { Refusal } from '@shared/errors';
import { spawnProgram } from '../../system/processes/command-line';
import type { Environment } from '../../system/processes/environment';
import type { SshCommand } from './ssh-command';

const FIRST_WORD_MS = 30_000;
const LATER_WORD_MS = 120_000;
const LAST_WORDS_MS = 200;
const NOISE_BYTES = 1 << 20;
const KEPT_CHARACTERS = 2000;
const KEPT_LINES = 6;
const CHUNK_BYTES = 256 << 10;
const SSH_FAILED = 255;
/** Trying these again could lock the account, or hide an attack. */
const REFUSED =
  /Permission denied \(|Host key verification failed|Too many authentication failures|Unable to negotiate/;

export function isSignInRefusal(error: unknown): boolean {
  return error instanceof Refusal && REFUSED.test(error.message);
}

function lastLines(text: string): string {
  const lines = stripVTControlCharacters(text.slice(-KEPT_CHARACTERS)).split(/[\r\n]+/);
  return lines
    .filter((line) => line.trim())
    .slice(-KEPT_LINES)
    .join('\n');
}

/** ssh's words, with the cause that they hide on macOS. */
export function explainFailure(said: string, platform: NodeJS.Platform = process.platform): string {
  if (platform !== 'darwin' || !said.includes('No route to host')) return said;
  return `${said}\nIf the host is on your own network, allow Recto in System Settings, under Privacy & Security, Local Network.`;
}

/** `sh` on a host, with scripts on its input. Start-up files print there too, so only a line with our mark counts. */
export class RemoteShell {
  readonly mark = `recto-${randomBytes(8).toString('hex')}`;
  /** It was ended because nothing came in time. */
  isLate = false;
  private readonly ssh: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<unknown>;
  private patience: NodeJS.Timeout;
  private unread: Buffer = Buffer.alloc(0);
  private errors = '';

  /** No time runs out while `isAsking`. */
  constructor(
    { file, args }: SshCommand,
    env: Environment,
    private readonly isAsking: () => boolean,
  ) {
    // Without our terminal, where ssh would ask unseen.
    const detached = process.platform !== 'win32';
    this.ssh = spawnProgram(file, args, { env, detached }) as ChildProcessWithoutNullStreams;
    this.ended = once(this.ssh, 'exit').catch((error: Error) => {
      this.errors = error.message;
    });
    this.ssh.stdin.on('error', () => {});
    this.ssh.stderr.on('data', (chunk: Buffer) => {
      this.errors = (this.errors + chunk).slice(-KEPT_CHARACTERS);
    });
    this.patience = this.waitAtMost(FIRST_WORD_MS);
  }

  /** Gives the script's first marked line. In braces, sh reads all of it before it runs any, and so none of what follows. */
  run(script: string): Promise<string> {
    this.ssh.stdin.write(`{\nmark=${this.mark}\n${script}\n}\n`);
    return this.nextLine();
  }

  /** For a script that has said that it is ready for them. Gives its next marked line. */
  async send(bytes: Uint8Array, onProgress: (share: number) => void): Promise<string> {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      onProgress(at / bytes.length);
      const failure = await new Promise((done) => this.ssh.stdin.write(bytes.subarray(at, at + CHUNK_BYTES), done));
      if (failure) break;
      this.bePatient();
    }
    return this.nextLine();
  }

  /** A note for each RemoteForward that the host has refused. */
  get refusedForwards(): string[] {
    return [...this.errors.matchAll(/remote port forwarding failed for listen (.+)/g)].map(
      ([, where]) =>
        `The RemoteForward of ${where} in your ssh config was refused. Another connection may hold it there. Disconnect and connect to try again.`,
    );
  }

  bePatient(): void {
    this.patience.refresh();
  }

  /** All that follows the last marked line. Destroying it ends ssh. */
  intoStream(): Duplex {
    const { stdin, stdout } = this.ssh;
    this.patience.close();
    if (this.unread.length > 0) stdout.unshift(this.unread);
    return Duplex.from({ readable: stdout, writable: stdin })
      .on('error', () => {})
      .once('close', () => this.close());
  }

  close(): void {
    const { pid, exitCode, signalCode, stdin, stdout } = this.ssh;
    this.patience.close();
    try {
      // The whole group: a ProxyCommand, and a prompt that is open.
      if (pid && exitCode === null && signalCode === null) process.kill(process.platform === 'win32' ? pid : -pid);
    } catch {
      // The process has just ended by itself.
    }
    for (const stream of [stdin, stdout]) stream.destroy();
  }

  private waitAtMost(limitMs: number): NodeJS.Timeout {
    return setTimeout(() => {
      if (this.isAsking()) return this.bePatient();
      this.isLate = true;
      this.close();
    }, limitMs);
  }

  private takeLine(): string | undefined {
    const start = this.unread.indexOf(`\n${this.mark} `);
    const end = start < 0 ? -1 : this.unread.indexOf('\n', start + 1);
    if (end < 0) return undefined;
    const line = this.unread.toString('utf8', start + this.mark.length + 2, end);
    this.unread = this.unread.subarray(end + 1);
    this.patience.close();
    this.patience = this.waitAtMost(LATER_WORD_MS);
    return line;
  }

  private async nextLine(): Promise<string> {
    try {
      for await (const chunk of this.ssh.stdout.iterator({ destroyOnReturn: false })) {
        this.unread = Buffer.concat([this.unread, chunk]);
        const line = this.takeLine();
        if (line !== undefined) return line;
        if (this.unread.length > NOISE_BYTES) break;
      }
    } catch {
      // We have closed it.
    }
    throw await this.failure();
  }

  private async failure(): Promise<Error> {
    const printed = lastLines(this.unread.toString());
    if (this.unread.length > NOISE_BYTES)
      return new Refusal(`Its shell’s start-up files print without end:\n${printed}`);
    await Promise.race([this.ended, delay(LAST_WORDS_MS * 10)]);
    if (!this.ssh.stderr.closed) await Promise.race([once(this.ssh.stderr, 'close'), delay(LAST_WORDS_MS)]);
    const said = lastLines(this.errors);
    const { exitCode } = this.ssh;
    if (this.isLate) return new Error(['It did not answer in time.', said, printed].filter(Boolean).join('\n'));
    if (exitCode === SSH_FAILED || exitCode === null)
      return REFUSED.test(said) ? new Refusal(said) : new Error(explainFailure(said) || 'The connection was closed.');
    const words = [said, printed].filter(Boolean).join('\n');
    if (/\bsh\b.*not recognized/.test(words)) return new Refusal('It runs Windows. A host must run Linux or macOS.');
    return new Refusal(
      words || `Its shell ended with code ${exitCode} before Recto could start. See its start-up files.`,
    );
  }
}
