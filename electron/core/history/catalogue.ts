import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { messageOf, UsageError } from '@shared/errors';
import type { ConversationSummary } from '@shared/history';
import { Id } from '@shared/ids';
import { type ConversationRef, conversationKey } from '@shared/page';
import { cleanTitle } from '@shared/titles';
import { accountsOf } from '../../agents/accounts';
import { type Description, type HistoryStore, type StoredConversation, subagentsOf } from '../../agents/history-store';
import { CODING_AGENTS } from '../../agents/registry';
import { writeAtomically } from '../../system/files/atomic-file';
import type { Home } from '../../system/home/home';
import { readSettings } from '../../system/home/read-settings';
import type { Environment } from '../../system/processes/environment';
import { AccountStores } from './account-stores';
import { Names } from './names';
import type { PagesOf } from './stored-pages';
import { isoTime } from './times';

/** A conversation in its agent's store. */
export interface Found {
  agent: string;
  stored: StoredConversation;
  /** The conversation that the user started: this one, unless it is a subagent. */
  rootId: string;
  /** What the user called its tab. */
  name?: string;
}

export interface Scan {
  byKey: Map<string, Found>;
  /** For each agent whose store could not be listed whole, why not. */
  problems: Map<string, string[]>;
}

function archiveMark(home: Home, { agent, id }: ConversationRef): string {
  return home.path('archived', Id.parse(agent), Id.parse(id));
}

/** A subagent whose parent is gone stands on its own. */
function rootOf(conversation: StoredConversation, byId: Map<string, StoredConversation>): string {
  const line = new Set([conversation]);
  for (const { parentId } of line) line.add(byId.get(parentId ?? '') ?? conversation);
  return [...line].at(-1)?.id ?? conversation.id;
}

/** What the agents' stores hold, by their own files: it needs no index. */
export class Catalogue {
  readonly names: Names;
  private readonly descriptions = new Map<string, { stamp: string; description: Description | undefined }>();

  private constructor(
    private readonly home: Home,
    private readonly stores: Map<string, HistoryStore>,
    private readonly pagesOf: PagesOf,
  ) {
    this.names = new Names(home);
  }

  static async open(home: Home, env: Environment, pagesOf: PagesOf): Promise<Catalogue> {
    const stores = new Map<string, HistoryStore>();
    for (const { id, history } of CODING_AGENTS) {
      if (!history) continue;
      const open = (added: Environment): Promise<HistoryStore> => history.open({ ...env, ...added });
      stores.set(id, new AccountStores(await open({}), open, async () => accountsOf(id, await readSettings(home))));
    }
    return new Catalogue(home, stores, pagesOf);
  }

  store(agent: string): HistoryStore {
    const store = this.stores.get(agent);
    if (!store)
      throw new UsageError(`There is no history for "${agent}". Use one of: ${[...this.stores.keys()].join(', ')}.`);
    return store;
  }

  async scan(only?: string): Promise<Scan> {
    const scan: Scan = { byKey: new Map(), problems: new Map() };
    for (const agent of only === undefined ? this.stores.keys() : [only]) {
      const report = (problem: string): void =>
        void scan.problems.set(agent, [...(scan.problems.get(agent) ?? []), problem]);
      const all = await this.store(agent)
        .scan(report)
        .catch((error: unknown) => report(`The history of ${agent} cannot be read: ${messageOf(error)}`) ?? []);
      const byId = new Map(all.map((stored) => [stored.id, stored]));
      const named = await this.names.namedIds(agent);
      for (const stored of all) {
        const conversation = { agent, id: stored.id };
        const name = named.has(stored.id) ? await this.names.get(conversation) : undefined;
        scan.byKey.set(conversationKey(conversation), { agent, stored, rootId: rootOf(stored, byId), name });
      }
    }
    return scan;
  }

  /** A conversation and its subagents as they are now, each after its parent. */
  async family({ agent, id }: ConversationRef): Promise<[Found, ...Found[]]> {
    const { byKey, problems } = await this.scan(agent);
    const first = byKey.get(conversationKey({ agent, id }));
    if (!first)
      throw new Error(
        problems.get(agent)?.[0] ?? `There is no ${agent} conversation "${id}". \`recto history list\` shows them.`,
      );
    const found = new Map([...byKey.values()].map((each) => [each.stored, each]));
    return [first, ...subagentsOf(first.stored, [...found.keys()]).flatMap((each) => found.get(each) ?? [])];
  }

  /** Undefined if nothing was ever said in it. */
  async describe({ agent, stored }: Found): Promise<Description | undefined> {
    const key = conversationKey({ agent, id: stored.id });
    const known = this.descriptions.get(key);
    if (known?.stamp === stored.stamp) return known.description;
    try {
      const description = await stored.describe();
      if (description?.title) description.title = cleanTitle(description.title.slice(0, 2000));
      this.descriptions.set(key, { stamp: stored.stamp, description });
      return description;
    } catch (error) {
      return { problems: [unreadable(error)] };
    }
  }

  async summarise(found: Found): Promise<ConversationSummary | undefined> {
    const description = await this.describe(found);
    if (!description) return undefined;
    const { agent, stored, name } = found;
    const { title, dir = '', model, startedAt, updatedAt, problems = [] } = description;
    const conversation = { agent, id: stored.id };
    return {
      ...conversation,
      title: name || title || 'Untitled',
      agentTitle: name && name !== title ? title : undefined,
      account: stored.account,
      dir,
      dirExists: existsSync(dir),
      model,
      startedAt: isoTime(startedAt || stored.updatedAt),
      updatedAt: isoTime(updatedAt || stored.updatedAt),
      pages: this.pagesOf(conversation).count(),
      archived: stored.isArchived ?? existsSync(archiveMark(this.home, conversation)),
      problems,
    };
  }

  async setArchived(conversation: ConversationRef, isArchived: boolean): Promise<void> {
    const [{ stored, rootId }] = await this.family(conversation);
    if (rootId !== stored.id) throw new Error(`That is a subagent. It is archived with its conversation, ${rootId}.`);
    const store = this.store(conversation.agent);
    if (!store.setArchived || stored.isArchived === undefined)
      await (isArchived ? writeAtomically(archiveMark(this.home, conversation), '') : this.unmark(conversation));
    else if (stored.isArchived !== isArchived) await store.setArchived(stored.id, isArchived);
  }

  unmark(conversation: ConversationRef): Promise<void> {
    return rm(archiveMark(this.home, conversation), { force: true });
  }
}

export function unreadable(error: unknown): string {
  return `It cannot be read: ${messageOf(error)}`;
}
