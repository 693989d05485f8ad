import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import type { Account } from '@shared/settings';
import { variablesOf } from '../../agents/accounts';
import type { Family, HistoryStore, StoredConversation, StoreFile } from '../../agents/history-store';
import type { Environment } from '../../system/processes/environment';

const OF_ACCOUNT = /^accounts\/([^/]+)\/(.+)$/s;

interface Holder {
  account?: string;
  store: HistoryStore;
}

/**
 * One agent's stores in all its accounts, as one. A conversation that was moved has a copy in each account that it has
 * been in: the latest stands for it, and an archive holds them all.
 */
export class AccountStores implements HistoryStore {
  readonly keptElsewhere: string;
  readonly setArchived: HistoryStore['setArchived'];
  private readonly opened = new Map<string, Promise<HistoryStore>>();

  constructor(
    private readonly usual: HistoryStore,
    private readonly open: (added: Environment) => Promise<HistoryStore>,
    private readonly accountsNow: () => Promise<Account[]>,
  ) {
    this.keptElsewhere = usual.keptElsewhere;
    this.setArchived =
      usual.setArchived &&
      (async (id, isArchived) => {
        for (const { store } of await this.holdersOf(id))
          if ((await store.scan(() => {})).find((each) => each.id === id)?.isArchived !== isArchived)
            await store.setArchived?.(id, isArchived);
      });
  }

  async scan(report: (problem: string) => void): Promise<StoredConversation[]> {
    const found = new Map((await this.usual.scan(report)).map((stored) => [stored.id, stored]));
    for (const { account, store } of (await this.all()).slice(1)) {
      const unreadable = (error: unknown): [] => {
        report(`The history of the account "${account}" cannot be read: ${messageOf(error)}`);
        return [];
      };
      for (const stored of await store.scan(report).catch(unreadable))
        if (stored.updatedAt > (found.get(stored.id)?.updatedAt ?? -1)) found.set(stored.id, { ...stored, account });
    }
    return [...found.values()];
  }

  files(family: Family, scratch: string): Promise<StoreFile[]> {
    return this.gather(family, scratch, (store, folder) => store.files(family, folder));
  }

  exportForRestore(family: Family, scratch: string): Promise<StoreFile[]> {
    return this.gather(family, scratch, async (store, folder) => store.exportForRestore?.(family, folder) ?? []);
  }

  async obstacle(family: Family, knownTabs: string[]): Promise<string | undefined> {
    const holders = await this.holdersOf(family.ids[0]);
    return (await Promise.all(holders.map(({ store }) => store.obstacle(family, knownTabs)))).find(Boolean);
  }

  async remove(family: Family): Promise<void> {
    for (const { store } of await this.holdersOf(family.ids[0])) await store.remove(family);
  }

  async restore(family: Family, files: StoreFile[]): Promise<void> {
    const all = await this.all();
    const byAccount = [...Map.groupBy(files, ({ name }) => OF_ACCOUNT.exec(name)?.[1])].map(([folder, own]) => {
      const { store } = all.find(({ account }) => folderOf(account) === folder) ?? {};
      if (!store)
        throw new Error(`It is from the account "${decodeURIComponent(folder ?? '')}". Add that in Settings first.`);
      return { store, own: own.map((file) => ({ ...file, name: file.name.replace(OF_ACCOUNT, '$2') })) };
    });
    for (const { store, own } of byAccount) await store.restore(family, own);
  }

  private async all(): Promise<Holder[]> {
    const others = (await this.accountsNow()).map(async (account): Promise<Holder> => {
      const key = JSON.stringify(account.env);
      const opening = this.opened.get(key) ?? this.open(variablesOf(account));
      this.opened.set(key, opening);
      return { account: account.name, store: await opening };
    });
    return [{ store: this.usual }, ...(await Promise.all(others))];
  }

  /** Accounts that differ only in a key share one store, and the first stands for it. */
  private async holdersOf(id: string): Promise<Holder[]> {
    const all = await this.all();
    if (all.length === 1) return all;
    const byStamp = new Map<string, Holder>();
    for (const holder of all) {
      const stored = (await holder.store.scan(() => {})).find((each) => each.id === id);
      const key = `${holder.store.keptElsewhere} ${stored?.stamp}`;
      if (stored && !byStamp.has(key)) byStamp.set(key, holder);
    }
    return [...byStamp.values()];
  }

  private async gather(
    { ids: [id] }: Family,
    scratch: string,
    filesOf: (store: HistoryStore, scratch: string) => Promise<StoreFile[]>,
  ): Promise<StoreFile[]> {
    const gathered: StoreFile[] = [];
    for (const { account, store } of await this.holdersOf(id)) {
      const prefix = account === undefined ? '' : `accounts/${folderOf(account)}/`;
      await mkdir(join(scratch, prefix), { recursive: true });
      const files = await filesOf(store, join(scratch, prefix));
      gathered.push(...files.map((file) => ({ ...file, name: prefix + file.name })));
    }
    return gathered;
  }
}

function folderOf(account: string | undefined): string | undefined {
  return account && encodeURIComponent(account).replaceAll('.', '%2E');
}
