import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Draft, imagesIn, isUnsent } from '@shared/answering';
import { readStoredFolder, writeStored } from '../../system/files/stored-file';
import { TaskQueue } from '../../system/scheduling';
import { Images } from './images';
import { storedDraft } from './released-drafts';

const FORMAT = { version: 2, schema: storedDraft('page') };

interface Owner {
  /** A draft has become empty, or has stopped being so. */
  onChange(name: string): void;
  /** The images of answers that are stored in the same folder, and so must stay. */
  sentImages?(name: string): Promise<string[]>;
}

/** The drafts of a conversation's pages, or of a checkout, each with its images. */
export class Drafts {
  readonly images: Images;
  private readonly drafts = new Map<string, Draft>();
  private readonly unwritten = new Set<string>();
  /** The drafts that a newer Recto wrote, which we must not write over. */
  private newer = new Set<string>();
  private readonly writes = new TaskQueue();

  constructor(
    private readonly folder: string,
    private readonly owner: Owner,
  ) {
    this.images = new Images(join(folder, 'images'));
  }

  async load(warn: (message: string) => void): Promise<void> {
    const { values, newer } = await readStoredFolder(join(this.folder, 'drafts'), FORMAT, warn);
    for (const [name, draft] of values) if (!this.drafts.has(name)) this.drafts.set(name, draft);
    this.newer = newer;
  }

  get(name: string): Draft {
    return this.drafts.get(name) ?? Draft.parse({});
  }

  /** Resolves once the change is on disk. If it rejects, nothing has changed, unless the change `mustHold`. */
  change(name: string, change: (draft: Draft) => Draft, { mustHold = false } = {}): Promise<void> {
    return this.writes.run(async () => {
      const before = this.get(name);
      const after = change(before);
      await this.write(name, after).catch((error: unknown) => {
        if (!mustHold) throw error;
        this.unwritten.add(name);
      });
      this.drafts.set(name, after);
      if (isUnsent(before) !== isUnsent(after)) this.owner.onChange(name);
      const dropped = imagesIn(before).filter((path) => !imagesIn(after).includes(path));
      const sent = dropped.length > 0 ? ((await this.owner.sentImages?.(name)) ?? []) : [];
      for (const path of dropped)
        if (!sent.some((each) => basename(each) === basename(path))) await this.images.remove(path).catch(() => {});
    });
  }

  storeImage(...image: Parameters<Images['store']>): Promise<void> {
    return this.writes.run(() => this.images.store(...image));
  }

  /** Resolves once every change so far is on disk, or has failed once more. */
  settled(): Promise<void> {
    return this.writes.run(async () => {
      for (const name of this.unwritten) await this.write(name, this.get(name)).catch(() => {});
    });
  }

  private async write(name: string, draft: Draft): Promise<void> {
    const path = join(this.folder, 'drafts', `${name}.json`);
    if (this.newer.has(name)) throw new Error(`${path} is from a newer Recto, so this draft cannot be kept.`);
    const isEmpty = !isUnsent(draft) && !draft.text && draft.comments.length === 0 && !draft.sent;
    await (isEmpty ? rm(path, { force: true }) : writeStored(path, FORMAT, draft));
    this.unwritten.delete(name);
  }
}
