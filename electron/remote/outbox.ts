import { createHash, randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@shared/errors';
import { PageRef } from '@shared/page';
import { z } from 'zod';
import { logError } from '../system/files/log';
import { readStoredFolder, writeStored } from '../system/files/stored-file';
import { UnansweredError } from '../system/link/link';
import { coalesce, TaskQueue } from '../system/scheduling';
import { AnswerName, type Call, type InputOf } from './wire';

/** After this the user is told that their answer is saved here, and it goes when it can. */
const HOST_REPLY_MS = 2000;
/** A page takes one answer a second, which is the likeliest refusal of those that go together. */
const RETRY_MS = { first: 1100, most: 60_000 };
/** For a draft that its host keeps refusing, as when its session is gone, and for where an image went. */
const KEPT_MS = 30 * 86_400_000;

const DraftName = z.enum(['pages.saveDraft', 'review.saveDraft', 'previews.saveDraft', 'composer.save']);
export type DraftName = z.infer<typeof DraftName>;

const Kept = z.looseObject({
  key: z.string(),
  order: z.number(),
  keptAt: z.string(),
  name: z.enum([...AnswerName.options, ...DraftName.options, 'pages.storeImage']),
  /** An image's bytes are in base 64. */
  input: z.record(z.string(), z.unknown()),
  /** What it is about. Those of one subject go strictly in order. */
  subject: z.string(),
  title: z.string().default(''),
  page: PageRef.optional(),
  /** For an image that has been sent: its path on the host, which replaces its key in all that is sent later. */
  path: z.string().optional(),
});
export type Kept = z.infer<typeof Kept>;
const FORMAT = { version: 1, schema: Kept };

interface Entry extends Kept {
  /** Only what is on this disk is sent. */
  isStored?: boolean;
  refusal?: { text: string; count: number; retryAt: number };
  waiter?: PromiseWithResolvers<unknown>;
}

function isAnswer({ name }: Kept): boolean {
  return AnswerName.safeParse(name).success;
}

function draftKey(subject: string): string {
  return `draft-${createHash('sha256').update(subject).digest('hex').slice(0, 24)}`;
}

/** The user's answers, drafts and images for one host. Each is on this disk before it is sent, and until the host has it. */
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

  async load(warn: (message: string) => void): Promise<void> {
    const { values } = await readStoredFolder(this.folder, FORMAT, warn);
    this.entries = [...values.values()].map((each) => ({ ...each, isStored: true })).sort((a, b) => a.order - b.order);
    for (const entry of this.entries)
      if (!isAnswer(entry) && Date.now() - Date.parse(entry.keptAt) > KEPT_MS && this.answers.length === 0)
        await this.remove(entry);
  }

  /** A `refusal` is given only once it has come again, and so is no passing one. */
  get answers(): (Kept & { refusal?: string })[] {
    return this.entries
      .filter((entry) => isAnswer(entry) && !entry.waiter)
      .map(({ refusal, ...kept }) => ({ ...kept, refusal: refusal && refusal.count > 1 ? refusal.text : undefined }));
  }

  draftOf(subject: string): unknown {
    return this.find(draftKey(subject))?.input.draft;
  }

  async keepDraft(name: DraftName, subject: string, input: Kept['input']): Promise<void> {
    await this.keep({ key: draftKey(subject), name, subject, input });
  }

  /** Gives the host's reply if that comes soon, and throws its refusal, after which the answer is not kept. */
  async keepAnswer(answer: Pick<Kept, 'name' | 'subject' | 'input' | 'title' | 'page'>): Promise<[Kept, unknown]> {
    const waiter = Promise.withResolvers<unknown>();
    const entry = await this.keep({ ...answer, key: randomUUID(), waiter });
    try {
      return [entry, this.line.connection && (await Promise.race([waiter.promise, delay(HOST_REPLY_MS)]))];
    } finally {
      entry.waiter = undefined;
      if (this.entries.includes(entry)) this.emit('change', entry);
    }
  }

  /** Gives a stand-in for the path that it will have. */
  async keepImage({ bytes, scaled, ...rest }: InputOf<'pages.storeImage'>): Promise<string> {
    const key = `image-${randomUUID()}`;
    const encoded = (image?: Uint8Array): string | undefined => image && Buffer.from(image).toString('base64');
    const input = { ...rest, bytes: encoded(bytes), scaled: encoded(scaled) };
    await this.keep({ key, name: 'pages.storeImage', subject: key, input });
    return key;
  }

  /** For a stand-in path: the image while it is here, and then its real path. */
  imageAt(path: string): Uint8Array | string {
    const entry = this.find(path);
    if (entry?.name !== 'pages.storeImage') return path;
    return entry.path ?? Buffer.from(String(entry.input.scaled ?? entry.input.bytes), 'base64');
  }

  async discard(key: string): Promise<void> {
    const entry = this.find(key);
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
      if (!(error instanceof UnansweredError)) logError(error);
    }
    clearTimeout(this.retry);
    const retryAt = Math.min(...this.entries.flatMap(({ refusal }) => refusal?.retryAt ?? []));
    if (this.line.connection && !this.isClosed && Number.isFinite(retryAt))
      this.retry = setTimeout(() => void this.flush(), Math.max(RETRY_MS.first / 10, retryAt - Date.now()));
  });

  private find(key: string): Entry | undefined {
    return this.entries.find((entry) => entry.key === key);
  }

  private nextDue(): Entry | undefined {
    if (this.isClosed) return undefined;
    const held = new Set<string>();
    for (const entry of this.entries.filter(({ path }) => !path)) {
      if (!held.has(entry.subject) && entry.isStored && (entry.refusal?.retryAt ?? 0) <= Date.now()) return entry;
      held.add(entry.subject);
    }
    return undefined;
  }

  private async keep(given: Pick<Entry, 'key' | 'name' | 'subject' | 'input'> & Partial<Entry>): Promise<Entry> {
    const order = (this.entries.at(-1)?.order ?? 0) + 1;
    const entry: Entry = { title: '', ...given, order, keptAt: new Date().toISOString() };
    this.entries = [...this.entries.filter(({ key }) => key !== entry.key), entry];
    await this.store(entry.key).catch((error: unknown) => {
      this.entries = this.entries.filter((each) => each !== entry);
      throw error;
    });
    void this.flush();
    return entry;
  }

  /** Brings a key's file in line with the latest entry that has that key. */
  private store(key: string): Promise<void> {
    return this.writes.run(async () => {
      if (this.isClosed) throw new Error('Recto has disconnected from this host, so nothing more can be kept for it.');
      const [entry, path] = [this.find(key), join(this.folder, `${key}.json`)];
      if (!entry) return rm(path, { force: true });
      const { isStored, refusal: _refusal, waiter: _waiter, ...kept } = entry;
      if (!isStored) await writeStored(path, FORMAT, kept);
      entry.isStored = true;
    });
  }

  private async remove(entry: Entry): Promise<void> {
    this.entries = this.entries.filter((each) => each !== entry);
    if (isAnswer(entry)) this.emit('change', entry);
    await this.store(entry.key);
  }

  private send({ key, name, input: given }: Kept): Promise<unknown> {
    const input = JSON.parse(JSON.stringify(given), (_key, value) =>
      typeof value === 'string' && value.startsWith('image-') ? (this.find(value)?.path ?? value) : value,
    );
    const answer = AnswerName.safeParse(name).data;
    if (answer) return this.line.call('link.answer', { key, name: answer, input });
    if (name === 'pages.storeImage')
      for (const part of ['bytes', 'scaled']) input[part] &&= Buffer.from(input[part], 'base64');
    return this.line.call(name, input);
  }

  private async deliver(entry: Entry): Promise<void> {
    let reply: unknown;
    try {
      reply = await this.send(entry);
    } catch (error) {
      if (error instanceof UnansweredError) throw error;
      return this.noteRefusal(entry, error);
    }
    entry.waiter?.resolve(reply);
    if (entry.name !== 'pages.storeImage') return this.remove(entry);
    Object.assign(entry, { path: reply, input: {}, isStored: false, refusal: undefined });
    await this.store(entry.key);
  }

  private async noteRefusal(entry: Entry, error: unknown): Promise<void> {
    if (entry.waiter) {
      entry.waiter.reject(error);
      return this.remove(entry);
    }
    const count = (entry.refusal?.count ?? 0) + 1;
    const retryAt = Date.now() + Math.min(RETRY_MS.most, RETRY_MS.first * 2 ** (count - 1));
    entry.refusal = { text: messageOf(error), count, retryAt };
    if (isAnswer(entry)) this.emit('change', entry);
  }
}
