import { z } from 'zod';
import { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';

/** A computer sends its next answer only once it has heard of the last, so only the latest few can come again. */
const KEYS_KEPT = 1000;

const Taken = z.looseObject({ keys: z.array(z.string()).default([]) });

/** The keys of the answers that were taken, so that one whose reply was lost with the link is not taken twice. */
export class Receipts {
  private readonly underWay = new Map<string, Promise<unknown>>();

  private constructor(private readonly file: StoredFile<z.infer<typeof Taken>>) {}

  static async open(home: Home, warn: (message: string) => void): Promise<Receipts> {
    return new Receipts(await StoredFile.open(home.path('receipts.json'), { version: 1, schema: Taken }, warn));
  }

  /** Gives nothing for a key that was taken before. */
  async once(key: string, take: () => Promise<unknown>): Promise<unknown> {
    if (this.file.value.keys.includes(key)) return undefined;
    const taking = this.underWay.get(key) ?? this.take(key, take).finally(() => this.underWay.delete(key));
    this.underWay.set(key, taking);
    return taking;
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.underWay.values());
  }

  private async take(key: string, take: () => Promise<unknown>): Promise<unknown> {
    const reply = await take();
    this.file.value.keys = [...this.file.value.keys, key].slice(-KEYS_KEPT);
    await this.file.saveOrWarn();
    return reply;
  }
}
