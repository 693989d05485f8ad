import { LIMITS } from '@shared/limits';
import { PairedPhone } from '@shared/pairing';
import { AlertChoice } from '@shared/phone-requests';
import { z } from 'zod';
import { StoredFile } from '../system/files/stored-file';
import type { Home } from '../system/home/home';

/** Its `id` is the public half of its key, which is all that Recto has of that. */
const StoredPhone = PairedPhone.omit({ isConnected: true }).extend({ alerts: AlertChoice.optional() });
type StoredPhone = z.infer<typeof StoredPhone>;

/** Recto's own, with which it signs what it gives a push service. */
const PushKeys = z.object({ publicKey: z.string(), privateKey: z.string() });
type PushKeys = z.infer<typeof PushKeys>;

const Stored = z.object({ phones: z.array(StoredPhone).default([]), pushKeys: PushKeys.optional() });
const FORMAT = { version: 1, schema: Stored };

/** The only writer of `phones.json`. */
export class PairedPhones {
  private constructor(private readonly file: StoredFile<z.infer<typeof Stored>>) {}

  static async open(home: Home, warn: (message: string) => void): Promise<PairedPhones> {
    return new PairedPhones(await StoredFile.open(home.path('phones.json'), FORMAT, warn));
  }

  get all(): StoredPhone[] {
    return this.file.value.phones;
  }

  find(id: string): StoredPhone | undefined {
    return this.all.find((phone) => phone.id === id);
  }

  checkRoom(): void {
    if (this.all.length >= LIMITS.pairedPhones)
      throw new Error(`${LIMITS.pairedPhones} phones are paired, which is the limit. Remove one first.`);
  }

  async add({ id, name }: Pick<StoredPhone, 'id' | 'name'>): Promise<void> {
    const now = new Date().toISOString();
    this.file.value.phones = [...this.others(id), { id, name, pairedAt: now, lastUsedAt: now }];
    await this.file.save().catch((error: unknown) => {
      this.file.value.phones = this.others(id);
      throw error;
    });
  }

  /** It holds at once, even if it cannot be written yet. */
  remove(id: string): Promise<void> {
    this.file.value.phones = this.others(id);
    return this.file.save();
  }

  noteUse(id: string): void {
    const phone = this.find(id);
    if (phone) phone.lastUsedAt = new Date().toISOString();
    void this.file.saveOrWarn();
  }

  chooseAlerts(id: string, choice: AlertChoice | undefined): Promise<void> {
    const phone = this.find(id);
    if (phone) phone.alerts = choice;
    return this.file.save();
  }

  /** Made on first use, and on disk before any phone subscribes with them. */
  async pushKeys(make: () => PushKeys): Promise<PushKeys> {
    const keys = this.file.value.pushKeys ?? make();
    this.file.value.pushKeys = keys;
    await this.file.save();
    return keys;
  }

  private others(id: string): StoredPhone[] {
    return this.all.filter((phone) => phone.id !== id);
  }
}
