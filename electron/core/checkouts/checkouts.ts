import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { DAY_MS, LIMITS } from '@shared/limits';
import { gitRootOf } from '../../git/git-folder';
import { exists, listFolder } from '../../system/files/files';
import { renamePatiently } from '../../system/files/rename';
import { StoredFile } from '../../system/files/stored-file';
import type { Home } from '../../system/home/home';
import { Drafts } from '../answering/drafts';
import { CheckoutState } from './checkout-state';

interface Services {
  home: Home;
  warn(message: string): void;
  trash(path: string): Promise<void>;
  /** The id of the task that was last archived from this folder, if one can still be brought back. */
  archivedFrom(root: string): string | undefined;
}

/** What one checkout owns: its turns, review, preview and drafts. A workspace outside git has a preview in the same way. */
export class CheckoutFiles {
  constructor(
    readonly root: string,
    /** In the data folder. What another part stores here is archived and swept with the rest. */
    readonly folder: string,
    private readonly file: StoredFile<CheckoutState>,
    readonly drafts: Drafts,
    private readonly onChange: () => void,
  ) {}

  get state(): CheckoutState {
    return this.file.value;
  }

  /** The change holds at once. If it cannot be written this rejects, and the write is tried again by itself. */
  change(change: (state: CheckoutState) => Partial<CheckoutState>): Promise<void> {
    this.file.value = { ...this.state, ...change(this.state), root: this.root };
    this.onChange();
    return this.file.save();
  }
}

/** The only writer of `checkouts/`. Each checkout's folder there is read when it is first needed. */
export class Checkouts extends EventEmitter<{ change: [] }> {
  /** Nothing is opened before this resolves, apart from by the upgrade that it stands for. */
  upgraded: Promise<unknown> = Promise.resolve();
  private readonly loading = new Map<string, Promise<CheckoutFiles>>();
  private readonly loaded = new Map<string, CheckoutFiles>();

  constructor(private readonly services: Services) {
    super();
  }

  async open(root: string): Promise<CheckoutFiles> {
    await this.upgraded;
    return this.load(root);
  }

  /** The checkout that holds a folder. */
  async around(dir: string): Promise<CheckoutFiles> {
    return this.open(this.loaded.has(dir) ? dir : ((await gitRootOf(dir)) ?? dir));
  }

  ifOpen(root: string): CheckoutFiles | undefined {
    return this.loaded.get(root);
  }

  load(root: string): Promise<CheckoutFiles> {
    const keep = (files: CheckoutFiles): CheckoutFiles => {
      this.loaded.set(root, files);
      this.emit('change');
      return files;
    };
    const loading = this.loading.get(root) ?? this.read(this.folderOf(root), root).then(keep);
    this.loading.set(root, loading);
    loading.catch(() => this.loading.delete(root));
    return loading;
  }

  /** Those that were not open are read, and not kept in memory. */
  async all(): Promise<CheckoutFiles[]> {
    await this.upgraded;
    const all: CheckoutFiles[] = [];
    for (const name of await listFolder(this.services.home.path('checkouts'))) {
      const folder = this.services.home.path('checkouts', name);
      const files = await this.read(folder);
      if (files.root) all.push((folder === this.folderOf(files.root) && this.ifOpen(files.root)) || files);
    }
    return all;
  }

  /** For a worktree that has been made where another once was. What an archived task had there is set aside for it. */
  async startAfresh(root: string): Promise<void> {
    await this.upgraded;
    const [folder, taskId] = [this.folderOf(root), this.services.archivedFrom(root)];
    const isItsOwn = taskId && !(await exists(`${folder}-${taskId}`));
    if (await exists(folder))
      await (isItsOwn ? renamePatiently(folder, `${folder}-${taskId}`) : this.services.trash(folder));
    this.loading.delete(root);
    this.loaded.delete(root);
  }

  /** For a task that is brought back. */
  async takeBack(root: string, taskId: string): Promise<void> {
    const folder = this.folderOf(root);
    if (!(await exists(`${folder}-${taskId}`))) return;
    await this.startAfresh(root);
    await renamePatiently(`${folder}-${taskId}`, folder);
  }

  async forgetSetAside(root: string, taskId: string): Promise<void> {
    const aside = `${this.folderOf(root)}-${taskId}`;
    if (await exists(aside)) await this.services.trash(aside);
  }

  /** What belongs to a folder that has gone stays for as long as its removal can be undone, and then goes to the trash. */
  async sweep(): Promise<void> {
    for (const files of await this.all()) {
      if (this.services.archivedFrom(files.root)) continue;
      const goneAt = (await exists(files.root)) ? undefined : (files.state.goneAt ?? Date.now());
      if (goneAt && Date.now() - goneAt > LIMITS.keptDays * DAY_MS) await this.startAfresh(files.root);
      else if (goneAt !== files.state.goneAt) await (await this.open(files.root)).change(() => ({ goneAt }));
    }
  }

  async settled(): Promise<void> {
    await Promise.all([...this.loaded.values()].map(({ drafts }) => drafts.settled()));
  }

  private folderOf(root: string): string {
    return this.services.home.path('checkouts', createHash('sha256').update(root).digest('hex').slice(0, 16));
  }

  private async read(folder: string, root?: string): Promise<CheckoutFiles> {
    const { warn } = this.services;
    const onChange = (): void => void this.emit('change');
    const file = await StoredFile.open(join(folder, 'checkout.json'), { version: 1, schema: CheckoutState }, warn);
    // The folder must say whose it is even if it holds only a draft.
    const onDraft = (): void => void files.change(() => ({})).catch(() => {});
    const files = new CheckoutFiles(
      root ?? file.value.root,
      folder,
      file,
      new Drafts(folder, { onChange: onDraft }),
      onChange,
    );
    await files.drafts.load(warn);
    return files;
  }
}
