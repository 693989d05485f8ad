// The acts that are under way: which checkouts each has to itself, what it has printed, and how to stop it.
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { Refusal } from '@shared/errors';
import { describeBusy, type RunningWrite } from '@shared/writes';
import type { Checkout } from '../git/checkout';
import { Git } from '../git/git';
import { uniqueName } from '../system/files/unique-name';
import { spawnProgram } from '../system/processes/command-line';
import { identityOf, type ProcessIdentity } from '../system/processes/identity';
import { endProcessTree } from '../system/processes/process-tree';
import type { Entry } from './journal';

const OUTPUT_KEPT = 200_000;
/** A job that a hook leaves behind holds the output open, so its end is not waited for. */
const LAST_OUTPUT_MS = 100;

/** The user's own git in a checkout, with their hooks, filters and signing. */
export function gitFor({ env, root }: Pick<Checkout, 'env' | 'root'>): Promise<Git> {
  return Git.find(env, root);
}

interface RunOptions {
  input?: string | Uint8Array;
  /** Is called with the process once it has started. */
  onStart?(identity: ProcessIdentity): Promise<void>;
}

export class Act {
  readonly id = uniqueName(8);
  isStopped = false;
  private printed = '';
  private stopProgram: (() => Promise<void>) | undefined;

  /** `doing` is as in "Committing". An act with none is quick, and others wait for it. */
  constructor(
    readonly root: string,
    readonly doing?: string,
  ) {}

  /** Without colours, and with only the last state of a line that was drawn over. */
  get output(): string {
    const lines = stripVTControlCharacters(this.printed).split('\n');
    return lines
      .map((line) => line.split('\r').findLast(Boolean) ?? '')
      .join('\n')
      .trim();
  }

  /** Runs git or gh with no deadline, and gives whether it succeeded. What it prints joins `output` as it comes. */
  async run(
    { program, dir, env }: Pick<Git, 'program' | 'dir' | 'env'>,
    args: string[],
    { input, onStart }: RunOptions = {},
  ): Promise<boolean> {
    if (this.isStopped) return false;
    const child = spawnProgram(program, args, { env, cwd: dir, detached: process.platform !== 'win32' });
    const exit = once(child, 'exit');
    const closed = once(child, 'close').catch(() => {});
    child.stdin?.on('error', () => {}).end(input);
    let isListening = true;
    for (const stream of [child.stderr, child.stdout])
      stream?.setEncoding('utf8').on('data', (text: string) => {
        if (isListening) this.printed = (this.printed + text).slice(-OUTPUT_KEPT);
      });
    const { pid } = child;
    let stopping: Promise<void> | undefined;
    this.stopProgram = () => (stopping ??= endProcessTree({ pid }));
    // Without this note only a crash fares worse, which is no reason to stop git half-way.
    const noted = pid && onStart?.(identityOf(pid)).catch(() => {});
    try {
      const [code] = await exit;
      return code === 0;
    } finally {
      this.stopProgram = undefined;
      await Promise.all([stopping, noted, Promise.race([closed, delay(LAST_OUTPUT_MS)])]);
      isListening = false;
    }
  }

  /** As `run`, with the process noted in `entry`, so that the next start can end it after a crash. */
  runFor(entry: Entry, git: Git, args: string[], input?: string): Promise<boolean> {
    return this.run(git, args, { input, onStart: (process) => entry.save({ process }) });
  }

  /** Ends the program and all that it started. The act then rolls back, and ends by itself. */
  async stop(): Promise<void> {
    this.isStopped = true;
    await this.stopProgram?.();
  }
}

export class Acts {
  /** By the folder or branch that each has claimed. */
  private readonly claims = new Map<string, { act: Act; ended: Promise<unknown> }>();

  get running(): RunningWrite[] {
    const acts = new Set([...this.claims.values()].map(({ act }) => act));
    return [...acts].flatMap(({ id, root, doing, output }) => (doing ? { id, root, doing, output } : []));
  }

  isClaimed(key: string): boolean {
    return this.claims.has(key);
  }

  async stop(id: string): Promise<void> {
    await [...this.claims.values()].find(({ act }) => act.id === id)?.act.stop();
  }

  /** Runs `work` with these keys to itself. Behind a hook it is refused, and not left to happen at some later time. */
  async claim<T>(act: Act, keys: string[], work: () => Promise<T>): Promise<T> {
    for (let other = this.holderOf(keys); other; other = this.holderOf(keys)) {
      const { doing, root } = other.act;
      if (doing) throw new Refusal(describeBusy({ root, doing }));
      await other.ended;
    }
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    for (const key of keys) this.claims.set(key, { act, ended });
    try {
      return await work();
    } finally {
      for (const key of keys) this.claims.delete(key);
      end();
    }
  }

  private holderOf(keys: string[]): { act: Act; ended: Promise<unknown> } | undefined {
    return keys.map((key) => this.claims.get(key)).find(Boolean);
  }
}
