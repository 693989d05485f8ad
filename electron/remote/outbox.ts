import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Tab } from '@shared/app-state';
import { joinEdits } from '@shared/draft-edits';
import { messageOf, Refusal, UsageError } from '@shared/errors';
import type { Answer } from '@shared/page';
import { z } from 'zod';
import { logError } from '../system/files/log';
import { readStoredFolder, writeStored } from '../system/files/stored-file';
import { NoReplyError } from '../system/link/link';
import { coalesce, TaskQueue } from '../system/scheduling';
import { Kept, type KeptRequest, subjectOf, wordsIn } from './kept-answers';
import { upgradeOutbox } from './released-outbox';
import type { Call } from './wire';

/** After this the user is told that their answer is saved here, and it goes when it can. */
const HOST_REPLY_MS = 2000;
const RETRY_MS = { first: 1000, most: 60_000 };
const FORMAT = { version: 2, schema: z.looseObject({ key: z.string(), name: z.string() }) };

type Entry = Kept & {
  /** Only what is on this disk is sent. */
  isStored?: boolean;
  /** The host may have it already, so nothing more can be joined to it. */
  wasTried?: boolean;
  /** A failure that may pass, such as a full disk. */
  failure?: { text: string; count: number; retryAt: number };
  waiter?: PromiseWithResolvers<Answer | undefined>;
};

/**
 * The user's answers, drafts and images for one host. Each is on this disk before it is sent, and until the host has it.
 * Those of one subject go strictly in order. One that the host refuses for good leaves the queue, and is kept to be copied.
 */
export class Outbox extends EventEmitter<{ change: [Kept] }> {
  private entries: Entry[] = [];
  private readonly writes = new TaskQueue();
  private retry: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly folder: string,
    private readonly line: { call: Call; connection?: object },
  ) {
    super();
  }

  /** `tabs` are the host's, as it last told them. */
  async load(tabs: Tab[], warn: (message: string) => void): Promise<void> {
    const stored = [...(await readStoredFolder(this.folder, FORMAT, warn)).values.values()];
    const { entries, spent } = upgradeOutbox(stored, tabs);
    for (const entry of entries) {
      const kept = Kept.safeParse(entry).data;
      if (kept) this.entries.push({ ...kept, isStored: stored.includes(entry), wasTried: true });
      else
        warn(
          `${join(this.folder, entry.key)}.json cannot be read, so it is not sent to its host. It was left untouched.`,
        );
    }
    this.entries.sort((a, b) => a.order - b.order);
    for (const key of [...this.entries.map((each) => each.key), ...spent]) await this.store(key);
  }

  /** What the user is shown as not yet with its host. A failure that may pass counts as a refusal once it has come again. */
  get shown(): Kept[] {
    return this.entries
      .filter(({ name, refusal, waiter }) => !waiter && (refusal || name === 'answers.send'))
      .map((entry) => ({
        ...entry,
        refusal: entry.refusal ?? ((entry.failure?.count ?? 0) > 1 ? entry.failure?.text : undefined),
      }));
  }

  /** What is still to be sent, in order. */
  get waiting(): Kept[] {
    return this.entries.filter(({ refusal }) => !refusal);
  }

  /** A draft's edits join those before them, and a message's draft takes the place of the last. */
  async keep(request: KeptRequest): Promise<void> {
    const last = this.entries.findLast((entry) => !entry.refusal && subjectOf(entry) === subjectOf(request));
    if (
      last?.name === 'answers.edit' &&
      request.name === last.name &&
      !last.wasTried &&
      last.input.editor === request.input.editor
    )
      await this.add(
        { ...request, input: { ...request.input, edits: joinEdits(last.input.edits, request.input.edits) } },
        last,
      );
    else await this.add(request, last?.name === 'composer.save' ? last : undefined);
  }

  /** Gives the host's reply if that comes soon, and throws its refusal, after which the answer is not kept. */
  async keepAnswer(request: KeptRequest & { name: 'answers.send' }, title: string): Promise<Answer | undefined> {
    if (this.waiting.some(({ key }) => key === request.input.key)) return undefined;
    const waiter = Promise.withResolvers<Answer | undefined>();
    const entry = await this.add({ ...request, key: request.input.key, title, waiter });
    try {
      return this.line.connection && (await Promise.race([waiter.promise, delay(HOST_REPLY_MS, undefined)]));
    } finally {
      entry.waiter = undefined;
      if (this.entries.includes(entry)) this.emit('change', entry);
    }
  }

  async discard(key: string): Promise<void> {
    const entry = this.entries.find((each) => each.key === key);
    if (entry) await this.remove(entry);
    void this.flush();
  }

  /** Finishes the writes that have been asked for. Nothing more is sent or written after that. */
  async close(): Promise<void> {
    clearTimeout(this.retry);
    await this.writes.run(async () => {
      this.isClosed = true;
    });
  }

  readonly flush = coalesce(async () => {
    try {
      for (let entry = this.nextDue(); entry && this.line.connection; entry = this.nextDue()) await this.deliver(entry);
    } catch (error) {
      if (!(error instanceof NoReplyError)) logError(error);
    }
    clearTimeout(this.retry);
    const retryAt = Math.min(...this.entries.flatMap(({ failure }) => failure?.retryAt ?? []));
    if (this.line.connection && !this.isClosed && Number.isFinite(retryAt))
      this.retry = setTimeout(() => void this.flush(), Math.max(RETRY_MS.first / 10, retryAt - Date.now()));
  });

  private nextDue(): Entry | undefined {
    if (this.isClosed) return undefined;
    const held = new Set<string>();
    for (const entry of this.entries.filter(({ refusal }) => !refusal)) {
      if (!held.has(subjectOf(entry)) && entry.isStored && (entry.failure?.retryAt ?? 0) <= Date.now()) return entry;
      held.add(subjectOf(entry));
    }
    return undefined;
  }

  private async add(
    given: KeptRequest & Partial<Pick<Entry, 'key' | 'title' | 'waiter'>>,
    replaced?: Entry,
  ): Promise<Entry> {
    const order = Math.max(0, ...this.entries.map((each) => each.order)) + 1;
    const entry: Entry = {
      key: replaced?.key ?? randomUUID(),
      title: 'A draft',
      order,
      keptAt: new Date().toISOString(),
      ...given,
    };
    this.entries = [...this.entries.filter(({ key }) => key !== entry.key), entry];
    await this.store(entry.key).catch((error: unknown) => {
      this.entries = this.entries.flatMap((each) => (each === entry ? (replaced ?? []) : each));
      throw error;
    });
    void this.flush();
    return entry;
  }

  /** Brings a key's file in line with the latest entry that has that key. */
  private store(key: string): Promise<void> {
    return this.writes.run(async () => {
      if (this.isClosed) throw new Error('Recto has disconnected from this host, so nothing more can be kept for it.');
      const [entry, path] = [this.entries.find((each) => each.key === key), join(this.folder, `${key}.json`)];
      if (!entry) return rm(path, { force: true });
      if (!entry.isStored) await writeStored(path, FORMAT, Kept.parse(entry));
      entry.isStored = true;
    });
  }

  private async remove(entry: Entry): Promise<void> {
    this.entries = this.entries.filter((each) => each !== entry);
    if (entry.name === 'answers.send' || entry.refusal) this.emit('change', entry);
    await this.store(entry.key);
  }

  private send({ name, input }: Kept): Promise<unknown> {
    if (name !== 'answers.storeImage') return this.line.call(name, input);
    const scaled = input.scaled === undefined ? undefined : Buffer.from(input.scaled, 'base64');
    return this.line.call(name, { ...input, bytes: Buffer.from(input.bytes, 'base64'), scaled });
  }

  private async deliver(entry: Entry): Promise<void> {
    entry.wasTried = true;
    try {
      const reply = await this.send(entry);
      entry.waiter?.resolve(reply as Answer | undefined);
    } catch (error) {
      if (error instanceof NoReplyError) throw error;
      const isLasting = error instanceof Refusal || error instanceof UsageError;
      if (entry.waiter) entry.waiter.reject(error);
      else if (!isLasting || wordsIn(entry)) return this.noteFailure(entry, messageOf(error), isLasting);
    }
    await this.remove(entry);
  }

  private async noteFailure(entry: Entry, text: string, isLasting: boolean): Promise<void> {
    const count = (entry.failure?.count ?? 0) + 1;
    const retryAt = Date.now() + Math.min(RETRY_MS.most, RETRY_MS.first * 2 ** (count - 1));
    Object.assign(
      entry,
      isLasting ? { refusal: text, failure: undefined, isStored: false } : { failure: { text, count, retryAt } },
    );
    this.emit('change', entry);
    await this.store(entry.key);
  }
}
