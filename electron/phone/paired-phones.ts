import { LIMITS } from '@shared/limits';
import { PairedPhone } from '@shared/pairing';
import { z } from 'zod';
import { StoredFile } from '../system/files/stored-file';
import type { Home } from '../system/home/home';

/** Its `id` is the public half of its key, which is all that Recto has of that. */
const StoredPhone = PairedPhone.omit({ isConnected: true });
type StoredPhone = z.infer<typeof StoredPhone>;

const FORMAT = { version: 1, schema: z.object({ phones: z.array(StoredPhone).default([]) }) };

/** The only writer of `phones.json`. */
export class PairedPhones {
  private constructor(private readonly file: StoredFile<{ phones: StoredPhone[] }>) {}

  static async open(home: Home, warn: (message: string) => void): Promise<PairedPhones> {
    return new PairedPhones(await StoredFile.open(home.path('phones.json'), FORMAT, warn));
  }

  get all(): StoredPhone[] {
    return this.file.value.phones;
  }

  has(id: string): boolean {
    return this.all.some((phone) => phone.id === id);
  }

  checkRoom(): void {
    if (this.all.length >= LIMITS.pairedPhones)
      throw new Error(`${LIMITS.pairedPhones} phones are paired, which is the limit. Remove one first.`);
  }

  async add({ id, name }: Pick<StoredPhone, 'id' | 'name'>): Promise<void> {
    const now = new Date().toISOString();
    this.file.value = { phones: [...this.others(id), { id, name, pairedAt: now, lastUsedAt: now }] };
    await this.file.save().catch((error: unknown) => {
      this.file.value = { phones: this.others(id) };
      throw error;
    });
  }

  /** It holds at once, even if it cannot be written yet. */
  remove(id: string): Promise<void> {
    this.file.value = { phones: this.others(id) };
    return this.file.save();
  }

  noteUse(id: string): void {
    const phone = this.all.find((each) => each.id === id);
    if (phone) phone.lastUsedAt = new Date().toISOString();
    void this.file.saveOrWarn();
  }

  private others(id: string): StoredPhone[] {
    return this.all.filter((phone) => phone.id !== id);
  }
}
