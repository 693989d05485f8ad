import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '@shared/errors';
import type { DeletedConversation, Deletion } from '@shared/history';
import { Id } from '@shared/ids';
import { type ConversationRef, conversationKey } from '@shared/page';
import type { SessionSummary } from '@shared/session';
import type { Family, StoreFile } from '../../agents/history-store';
import { checkBelonging, filesUnder, restoreFiles } from '../../agents/store-files';
import { digestOfFile } from '../../system/files/digest';
import type { Home } from '../../system/home/home';
import type { Catalogue } from './catalogue';
import { archivesIn, labelArchive } from './deleted';
import { type Manifest, readArchive, writeArchive } from './export/archive';
import type { ExportControl } from './export/output';
import type { PagesOf } from './stored-pages';

const STORE = 'agent/';

/** The tabs that there are now, running or not. */
export type OpenTabs = () => Promise<Pick<SessionSummary, 'id' | 'agent' | 'conversationId' | 'title'>[]>;

/** The id of the run that is using a conversation now, if one is. */
export type RunHolding = (conversation: ConversationRef) => Promise<string | undefined>;

/** Complete copies of conversations: making one, deleting what one preserves, and bringing one back. */
export class Archives {
  constructor(
    private readonly home: Home,
    private readonly catalogue: Catalogue,
    private readonly pagesOf: PagesOf,
    private readonly runHolding: RunHolding,
  ) {}

  async write(
    conversation: ConversationRef,
    path: string,
    control: ExportControl = {},
  ): Promise<{ manifest: Manifest; live: string[] }> {
    const { agent } = conversation;
    const { family, title, name } = await this.familyOf(conversation);
    return this.withScratch(async (scratch) => {
      // Listed before the agent's own export, so that `checkUnchanged` also sees what changes during that.
      const files = await this.filesOf(agent, family, scratch);
      const exported = (await this.catalogue.store(agent).exportForRestore?.(family, scratch)) ?? [];
      const all = [...files, ...exported.map((file) => ({ ...file, name: STORE + file.name }))];
      const manifest = await writeArchive(path, { agent, ...family, title, name }, all, control);
      return { manifest, live: files.filter(({ isBorrowed }) => !isBorrowed).map(({ name }) => name) };
    });
  }

  /** Deletes a conversation only when a checked archive on the disk holds all of it. */
  async retire(conversation: ConversationRef, openTabs: OpenTabs, control: ExportControl = {}): Promise<Deletion> {
    const { agent, id } = conversation;
    const store = this.catalogue.store(agent);
    const archive = this.home.path(
      'archives',
      `${agent}-${Id.parse(id)}-${new Date().toISOString().replace(/\D/g, '')}.tar.gz`,
    );
    let family: Family;
    let manifest: Manifest;
    try {
      family = (await this.familyOf(conversation)).family;
      await this.checkUnused(agent, family, openTabs);
      await mkdir(dirname(archive), { recursive: true, mode: 0o700 });
      const { live } = await this.write(conversation, archive, control);
      manifest = await readArchive(archive);
      await this.checkUnused(agent, family, openTabs);
      await this.checkUnchanged(conversation, manifest, live);
      if (control.signal?.aborted) throw new Error('It was cancelled.');
    } catch (error) {
      await rm(archive, { force: true });
      throw new Error(`${messageOf(error)} Nothing was deleted.`);
    }

    await labelArchive(archive, manifest);
    try {
      await store.remove(family);
      const { byKey, problems } = await this.catalogue.scan(agent);
      const left = family.ids.find((member) => byKey.has(conversationKey({ agent, id: member })));
      if (left || problems.size > 0) throw new Error(left ? `${left} is still there.` : problems.get(agent)?.[0]);
    } catch (error) {
      throw new Error(
        `The deletion could not be confirmed. ${messageOf(error)} The whole conversation is in ${archive}.`,
      );
    }
    for (const folder of this.pageFolders(agent, family)) await rm(folder, { recursive: true, force: true });
    await this.catalogue.unmark(conversation);
    await this.catalogue.names.set(conversation, undefined);
    return { archive, keptElsewhere: store.keptElsewhere };
  }

  /** The conversations that have an archive here and have not been brought back, the latest first. */
  async deleted(): Promise<DeletedConversation[]> {
    const { byKey } = await this.catalogue.scan();
    const archives = await archivesIn(this.home.path('archives'));
    return archives.filter((each) => !byKey.has(conversationKey(each))).map(({ archive: _path, ...label }) => label);
  }

  async undelete({ agent, id }: ConversationRef): Promise<void> {
    const found = (await archivesIn(this.home.path('archives'))).find((each) => each.agent === agent && each.id === id);
    if (!found) throw new Error(`Its archive is no longer in ${this.home.path('archives')}.`);
    await this.restore(found.archive);
  }

  restore(path: string): Promise<ConversationRef> {
    return this.withScratch(async (scratch) => {
      const { agent, ids, dir, files, name: tabName } = await readArchive(path, scratch);
      const conversation = { agent, id: ids[0] };
      const under = (prefix: string): StoreFile[] =>
        files
          .filter((file) => file.path.startsWith(prefix))
          .map((file) => ({
            name: file.path.slice(prefix.length),
            path: join(scratch, file.path),
            isBorrowed: file.borrowed,
          }));
      const pages = under('pages/');
      checkBelonging(pages, (name) => ids.some((id) => name.startsWith(`${id}/`)));

      const existing = (await this.catalogue.scan(agent)).byKey.get(conversationKey(conversation));
      if (existing?.stored.isArchived)
        throw new Error(`${ids[0]} is already here, among the archived conversations. Nothing was restored.`);
      const pagesRoot = this.home.path('pages', agent);
      await this.catalogue.store(agent).restore({ ids, dir }, under(STORE));
      // A page that is here already is the same or newer.
      const missing = pages.filter(({ name }) => !existsSync(join(pagesRoot, name)));
      // The pages themselves come last, so that a running app that notices one finds its record and its answers.
      const isPage = ({ name }: StoreFile): number => Number(name.split('/').length === 2);
      await restoreFiles(
        pagesRoot,
        missing.toSorted((a, b) => isPage(a) - isPage(b)),
      );
      await this.catalogue.names.setIfUnnamed(conversation, tabName);
      await this.catalogue.family(conversation);
      return conversation;
    });
  }

  private async familyOf(conversation: ConversationRef): Promise<{ family: Family; title: string; name?: string }> {
    const [root, ...subagents] = await this.catalogue.family(conversation);
    if (root.rootId !== root.stored.id) throw new Error(`That is a subagent. Name its conversation, ${root.rootId}.`);
    const { dir = '', title = '' } = (await this.catalogue.describe(root)) ?? {};
    return {
      family: { ids: [root.stored.id, ...subagents.map(({ stored }) => stored.id)], dir },
      title,
      name: root.name,
    };
  }

  private pageFolders(agent: string, { ids }: Family): string[] {
    return ids.map((id) => this.pagesOf({ agent, id }).folder);
  }

  private async filesOf(agent: string, family: Family, scratch: string): Promise<StoreFile[]> {
    const stored = await this.catalogue.store(agent).files(family, scratch);
    const pages = await filesUnder(this.home.path('pages', agent), this.pageFolders(agent, family));
    return [
      ...stored.map((file) => ({ ...file, name: STORE + file.name })),
      ...pages.map((file) => ({ ...file, name: `pages/${file.name}` })),
    ];
  }

  private async checkUnused(agent: string, family: Family, openTabs: OpenTabs): Promise<void> {
    const tabs = (await openTabs()).filter((tab) => tab.agent === agent);
    const tab = tabs.find(({ conversationId }) => family.ids.includes(conversationId ?? ''));
    if (tab) throw new Error(`It is open in a tab, “${tab.title}”. Close that first.`);
    const run = await this.runHolding({ agent, id: family.ids[0] });
    if (run) throw new Error(`It is open in a run (${run}). Stop that first.`);
    const obstacle = await this.catalogue.store(agent).obstacle(
      family,
      tabs.map(({ id }) => id),
    );
    if (obstacle) throw new Error(obstacle);
  }

  private async checkUnchanged(conversation: ConversationRef, manifest: Manifest, live: string[]): Promise<void> {
    const { family } = await this.familyOf(conversation);
    const digests = new Map(manifest.files.map(({ path, sha256 }) => [path, sha256]));
    await this.withScratch(async (scratch) => {
      const files = (await this.filesOf(conversation.agent, family, scratch)).filter(({ isBorrowed }) => !isBorrowed);
      let isSame = files.length === live.length && family.ids.length === manifest.ids.length;
      for (const { name, path } of files) isSame &&= digests.get(name) === (await digestOfFile(path));
      if (!isSame) throw new Error('The conversation changed while it was being archived.');
    });
  }

  private async withScratch<T>(task: (folder: string) => Promise<T>): Promise<T> {
    await mkdir(this.home.path('archives'), { recursive: true, mode: 0o700 });
    const folder = await mkdtemp(this.home.path('archives', '.scratch-'));
    return task(folder).finally(() => rm(folder, { recursive: true, force: true }));
  }
}
