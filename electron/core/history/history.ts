import type {
  ConversationSummary,
  Deletion,
  Entry,
  ExportFormat,
  HistoryFilter,
  IndexProgress,
  SearchHit,
  Transcript,
  TranscriptPosition,
} from '@shared/history';
import { type ConversationRef, conversationKey } from '@shared/page';
import type { UsageRow } from '@shared/usage';
import type { Source } from '../../agents/history-store';
import { gitRootOf } from '../../git/git-folder';
import { folderInMainCheckout } from '../../git/main-checkout';
import { isInside } from '../../system/files/files';
import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';
import type { OpenTabs, RunHolding } from './archives';
import { Archives } from './archives';
import type { Scan } from './catalogue';
import { Catalogue } from './catalogue';
import { chunksOf, readChunk } from './chunks';
import type { ExportControl } from './export/output';
import { writeExport } from './export/output';
import type { Chapter } from './export/readable';
import { markRewound } from './in-order';
import { IndexFile, isDamage } from './index-file';
import { conversationKeyOf, Indexer, pagesKey, problemsOfSource } from './indexer';
import { pageEntries, pageSource } from './page-entries';
import type { Searchable } from './search';
import { searchIndex } from './search';
import type { PagesOf } from './stored-pages';
import { type Owner, usageRows } from './usage';
import { Query } from './words';

export interface Listing {
  conversations: ConversationSummary[];
  /** What kept a whole part of a store from being listed. */
  problems: string[];
}

export interface HistoryServices {
  pagesOf: PagesOf;
  runHolding: RunHolding;
}

/** All that can be asked of the conversations on this machine. It runs in a process of its own, or in `recto`. */
export class History {
  readonly archives: Archives;
  private readonly file: IndexFile;
  private readonly indexer: Indexer;
  /** As of the last listing, the latest conversation first. */
  private listed: { scan: Scan; conversations: Searchable[] } | undefined;
  /** By folder, as of the last listing: a search filters again at every key. */
  private readonly mainFolders = new Map<string, string | undefined>();

  private constructor(
    home: Home,
    readonly catalogue: Catalogue,
    private readonly services: HistoryServices,
  ) {
    this.archives = new Archives(home, catalogue, services.pagesOf, services.runHolding);
    this.file = new IndexFile(home.path('index.db'));
    this.indexer = new Indexer(this.file);
  }

  static async open(home: Home, env: Environment, services: HistoryServices): Promise<History> {
    return new History(home, await Catalogue.open(home, env, services.pagesOf), services);
  }

  close(): void {
    this.file.close();
  }

  async list(filter: HistoryFilter = {}): Promise<Listing> {
    const { scan } = await this.refresh();
    const conversations = (await this.matching(filter)).map(({ summary }) => summary);
    const problems = [...scan.problems].flatMap(([agent, own]) => (agent === (filter.agent ?? agent) ? own : []));
    return { conversations, problems };
  }

  /** Reads what has changed as of the last listing. Gives the conversations that could not be read whole. */
  async index(onProgress?: (progress: IndexProgress) => void): Promise<Map<string, string[]>> {
    return this.repairing(async () => {
      await this.readAll(onProgress);
      const problems = [...this.indexer.indexed()].map(([key, source]) => [key, problemsOfSource(source)] as const);
      return new Map(problems.filter(([, own]) => own.length > 0));
    });
  }

  /** Searches what has been indexed so far. */
  async search(
    text: string,
    filter: HistoryFilter = {},
    limit: number = Infinity,
    signal?: AbortSignal,
  ): Promise<SearchHit[]> {
    const [query, among] = [new Query(text), await this.matching(filter)];
    const sourceOf = (key: string): Source | undefined => this.listed?.scan.byKey.get(key)?.stored;
    return query.isEmpty ? [] : this.repairing(() => searchIndex(this.file, query, among, { limit, sourceOf, signal }));
  }

  async transcript(conversation: ConversationRef, position: TranscriptPosition): Promise<Transcript> {
    const [{ stored, pages, subagents }] = await this.chapters(conversation);
    const key = conversationKey(conversation);
    const { entries, problems } = await pageEntries(pages);
    return this.repairing(async () => {
      await this.indexer.update(new Map([[key, stored]]));
      const source = this.indexer.source(key);
      const { stretchOf } = await import('./transcript');
      const rewound = JSON.parse(source?.rewound ?? '[]');
      const stretch = await stretchOf(
        chunksOf(this.file, source?.id ?? -1),
        (id) => markRewound(readChunk(this.file, id, stored), rewound),
        [...subagents, ...entries],
        position,
      );
      return { ...stretch, problems: [...problemsOfSource(source), ...problems] };
    });
  }

  /** Counts what has been indexed so far. */
  async usage(): Promise<UsageRow[]> {
    const conversations = await this.matching({});
    return this.repairing(async () => {
      const indexed = this.indexer.indexed();
      const owners = new Map<number, Owner>();
      for (const { summary, sourceKeys } of conversations) {
        const family = sourceKeys.flatMap((key) => indexed.get(key)?.id ?? []);
        const workspace = (summary.dir && (await gitRootOf(summary.dir))) || summary.dir;
        const owner = { agent: summary.agent, workspace, startedAt: Date.parse(summary.startedAt), family };
        for (const source of family) owners.set(source, owner);
      }
      return usageRows(this.file, owners);
    });
  }

  async export(
    conversation: ConversationRef,
    path: string,
    format: ExportFormat,
    control: ExportControl = {},
  ): Promise<void> {
    if (format === 'archive') await this.archives.write(conversation, path, control);
    else
      await writeExport(
        path,
        (await import('./export/readable')).readableText(await this.chapters(conversation), format),
        control,
      );
  }

  async delete(conversation: ConversationRef, openTabs: OpenTabs, control?: ExportControl): Promise<Deletion> {
    const keys = (await this.catalogue.family(conversation)).map(({ agent, stored }) =>
      conversationKey({ agent, id: stored.id }),
    );
    const deletion = await this.archives.retire(conversation, openTabs, control);
    // If this fails, the next indexing does it.
    await this.indexer.forget((key) => keys.includes(conversationKeyOf(key))).catch(() => {});
    return deletion;
  }

  private async refresh(): Promise<NonNullable<History['listed']>> {
    const scan = await this.catalogue.scan();
    const conversations: Searchable[] = [];
    const families = Map.groupBy(scan.byKey, ([, { agent, rootId }]) => conversationKey({ agent, id: rootId }));
    for (const [key, members] of families) {
      const root = scan.byKey.get(key);
      const summary = root && (await this.catalogue.summarise(root));
      const subagents = members.map(([member]) => member).filter((member) => member !== key);
      if (summary) conversations.push({ summary, sourceKeys: [pagesKey(key), key, ...subagents] });
    }
    conversations.sort((a, b) => Date.parse(b.summary.updatedAt) - Date.parse(a.summary.updatedAt));
    this.listed = { scan, conversations };
    this.mainFolders.clear();
    return this.listed;
  }

  private async matching({ agent, dir, archived }: HistoryFilter): Promise<Searchable[]> {
    if (agent !== undefined) this.catalogue.store(agent);
    const { conversations } = this.listed ?? (await this.refresh());
    for (const { summary } of dir === undefined ? [] : conversations)
      if (summary.dir && !this.mainFolders.has(summary.dir))
        this.mainFolders.set(summary.dir, await folderInMainCheckout(summary.dir));
    const isIn = (workspace: string, folder: string): boolean =>
      folder !== '' && (isInside(workspace, folder) || isInside(workspace, this.mainFolders.get(folder) ?? folder));
    return conversations.filter(
      ({ summary }) =>
        summary.agent === (agent ?? summary.agent) &&
        summary.archived === (archived ?? summary.archived) &&
        (dir === undefined || isIn(dir, summary.dir)),
    );
  }

  private async readAll(onProgress?: (progress: IndexProgress) => void): Promise<void> {
    const { scan, conversations } = this.listed ?? (await this.refresh());
    const sources = new Map<string, Source>();
    for (const { summary, sourceKeys } of conversations) {
      for (const key of sourceKeys) {
        const source = scan.byKey.get(key)?.stored ?? pageSource(this.services.pagesOf(summary));
        if (source) sources.set(key, source);
      }
    }
    // A store that could not be listed, such as a locked database, would otherwise be dropped from the index.
    await this.indexer.forget((key) => !sources.has(key) && !scan.problems.has(key.split('/')[0] ?? ''));
    await this.indexer.update(sources, onProgress);
  }

  private async repairing<T>(task: () => Promise<T>): Promise<T> {
    try {
      return await task();
    } catch (error) {
      if (!isDamage(error)) throw error;
      await this.indexer.discard();
      await this.readAll();
      return task();
    }
  }

  private async chapters(conversation: ConversationRef): Promise<[Chapter, ...Chapter[]]> {
    const chapters: Chapter[] = [];
    for (const found of await this.catalogue.family(conversation)) {
      const { stored } = found;
      const summary = await this.catalogue.summarise(found);
      if (!summary) continue;
      const entry: Entry = {
        kind: 'subagent',
        at: Date.parse(summary.startedAt),
        title: summary.title,
        ref: stored.id,
        text: '',
      };
      chapters.find((parent) => parent.stored.id === stored.parentId)?.subagents.push(entry);
      chapters.push({ summary, stored, pages: this.services.pagesOf(summary), subagents: [] });
    }
    const [first, ...others] = chapters;
    if (first?.stored.id !== conversation.id) throw new Error('Nothing was said in this conversation.');
    return [first, ...others];
  }
}
