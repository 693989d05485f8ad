import { EventEmitter } from 'node:events';
import { type AccountView, USUAL_ACCOUNT } from '@shared/accounts';
import { Quota } from '@shared/session';
import { z } from 'zod';
import { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { batch } from '../../system/scheduling';
import type { Session } from '../sessions/session';
import type { Sessions } from '../sessions/sessions';

const SAVE_DELAY_MS = 1000;

const Reported = z.object({ agent: z.string(), account: z.string(), quotas: z.array(Quota), reportedAt: z.string() });
type Reported = z.infer<typeof Reported>;
const FORMAT = { version: 1, schema: z.looseObject({ reported: z.array(Reported).default([]) }) };

/** What was last reported of each account's quota. It outlasts the session that said it, and is the only writer of `quotas.json`. */
export class Quotas extends EventEmitter<{ change: [] }> {
  private readonly saveSoon = batch(() => void this.save(), SAVE_DELAY_MS);

  private constructor(private readonly file: StoredFile<z.infer<typeof FORMAT.schema>>) {
    super();
  }

  static async open(home: Home, sessions: Sessions, warn: (message: string) => void): Promise<Quotas> {
    const quotas = new Quotas(await StoredFile.open(home.path('quotas.json'), FORMAT, warn));
    const take = (session: Session): void => quotas.take(session);
    sessions.on('added', take).on('session-change', take);
    return quotas;
  }

  of(agent: string, account: string): Pick<AccountView, 'quotas' | 'reportedAt'> {
    const { quotas = [], reportedAt } = this.find(agent, account) ?? {};
    return { quotas, reportedAt };
  }

  save(): Promise<void> {
    return this.file.saveOrWarn();
  }

  forget(agent: string, account: string): void {
    this.replace(this.find(agent, account), []);
  }

  private find(agent: string, account: string): Reported | undefined {
    return this.file.value.reported.find((each) => each.agent === agent && each.account === account);
  }

  private take({ record: { agent, account = USUAL_ACCOUNT, status, moved } }: Session): void {
    const { quotas, updatedAt: reportedAt } = status;
    if (!quotas?.length || !reportedAt) return;
    const known = this.find(agent, account);
    // A conversation that was moved still holds the figures of the account before.
    const mustFollow = Math.max(moved?.at ?? 0, Date.parse(known?.reportedAt ?? '') || 0);
    if (Date.parse(reportedAt) > mustFollow) this.replace(known, [{ agent, account, quotas, reportedAt }]);
  }

  private replace(known: Reported | undefined, next: Reported[]): void {
    this.file.value.reported = [...this.file.value.reported.filter((each) => each !== known), ...next];
    this.saveSoon();
    this.emit('change');
  }
}
