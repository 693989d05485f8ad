// The snapshots and the writer, on a test's repository, with no core around them.
import { mkdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { CommitOrder, Landed, MergeOrder, UpdateOrder } from '@shared/landing';
import { baseOf } from '../../electron/git/base';
import { branchOf, type Checkout, headsOf } from '../../electron/git/checkout';
import type { Change } from '../../electron/git/listing';
import { ownStartOf } from '../../electron/git/own-work';
import { takeDetails } from '../../electron/git/snapshot-details';
import { Snapshots } from '../../electron/git/snapshots';
import { changesWithHunks } from '../../electron/git/tree-diff';
import { Writer } from '../../electron/writer/writer';
import type { Repository } from './repository';

/** Two snapshots, as a scope of Changes has them. */
export interface Turn {
  from: string;
  to: string;
  details?: string;
}

/** A new one on the same repository is a restart. */
export class Desk {
  readonly warnings: string[] = [];
  readonly snapshots: Snapshots;
  readonly writer: Writer;
  readonly journalFolder: string;

  constructor({ env }: Repository, { quietMs = 0, data = join(env.HOME as string, 'data') } = {}) {
    this.snapshots = new Snapshots(join(data, 'snapshots'), async () => env);
    this.journalFolder = join(data, 'writes');
    this.writer = new Writer({
      folder: this.journalFolder,
      snapshots: this.snapshots,
      quietMs,
      environmentIn: async () => env,
      warn: (warning) => this.warnings.push(warning),
      async trash(path) {
        mkdirSync(join(data, 'trash'), { recursive: true });
        renameSync(path, join(data, 'trash', basename(path)));
      },
    });
  }

  open({ dir }: Repository): Promise<Checkout> {
    return this.writer.open(dir);
  }

  async turn(repository: Repository, work: () => unknown): Promise<Turn> {
    const checkout = await this.open(repository);
    const at = Date.now();
    const [snapshot, heads, { name }] = await Promise.all([
      this.snapshots.take(checkout),
      headsOf(checkout),
      baseOf(checkout, []),
    ]);
    const outset = { at, heads, baseName: name, details: await takeDetails(checkout, snapshot) };
    work();
    const [{ tree: end }, base] = await Promise.all([this.snapshots.take(checkout), baseOf(checkout, [])]);
    const { start } = await ownStartOf(checkout, { start: snapshot.tree, end, outset, base });
    return { from: start, to: end, details: outset.details };
  }

  /** Everything against the base. */
  async all(repository: Repository): Promise<Turn> {
    const checkout = await this.open(repository);
    const [{ tree }, base] = await Promise.all([this.snapshots.take(checkout), baseOf(checkout, [])]);
    return { from: base.commit, to: tree };
  }

  async changes(repository: Repository, scope?: Turn): Promise<Change[]> {
    return changesWithHunks(await this.open(repository), scope ?? (await this.all(repository)), 1 << 24);
  }

  async summary(repository: Repository, scope?: Turn): Promise<string[]> {
    return (await this.changes(repository, scope)).map(({ path, added, removed }) => `${path} +${added} -${removed}`);
  }

  /** What the window would send if Commit were pressed now. */
  async commitOrder(repository: Repository, message = 'Ours'): Promise<CommitOrder> {
    const checkout = await this.open(repository);
    const [{ outerTree }, [commit], branch] = await Promise.all([
      this.snapshots.take(checkout),
      headsOf(checkout),
      branchOf(checkout),
    ]);
    return { tree: outerTree, commit, branch, message, accepted: [] };
  }

  mergeOrder(task: Repository, base = 'main'): MergeOrder {
    const [commit = '', baseCommit = '', branch = ''] = task
      .git('rev-parse', 'HEAD', base, '--abbrev-ref', 'HEAD')
      .split('\n');
    return { branch, commit, base, baseCommit, accepted: [] };
  }

  async commit(repository: Repository, more: Partial<CommitOrder> = {}): Promise<Landed> {
    return this.writer.commit(await this.open(repository), { ...(await this.commitOrder(repository)), ...more });
  }

  async merge(task: Repository, more: Partial<MergeOrder> = {}): Promise<Landed> {
    return this.writer.merge(await this.open(task), {
      ...(more.commit ? (more as MergeOrder) : this.mergeOrder(task)),
      ...more,
    });
  }

  updateOrder(task: Repository, name = 'main'): UpdateOrder {
    const [commit = '', branch = ''] = task.git('rev-parse', name, '--abbrev-ref', 'HEAD').split('\n');
    return { branch, base: 'main', onto: { name, commit }, obstacle: () => undefined };
  }

  async update(task: Repository, more: Partial<UpdateOrder> = {}): Promise<Landed> {
    return this.writer.update(await this.open(task), { ...this.updateOrder(task), ...more });
  }

  /** Undoes the latest write, or redoes it if it has been undone. */
  async reverseLatest(): Promise<void> {
    const [{ id = '', state = '' } = {}] = await this.writer.list();
    await this.writer.reverse(id, { isRedo: state === 'undone' });
  }
}
