// A checkout in the data folder, in which tasks are merged and checked. It only reads the user's repository.
import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { copyFile, mkdir, rm, stat, utimes } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { codeOf, messageOf } from '@shared/errors';
import { nameFiles } from '@shared/task';
import { z } from 'zod';
import { isFilter } from '../git/attributes';
import { asAlternates, type Checkout } from '../git/checkout';
import { ignoredIn } from '../git/dirty-files';
import { statsOf } from '../git/file-stats';
import { repositoryOf } from '../git/git-folder';
import { isPartialClone } from '../git/listing';
import { fileAt, nameOf, pathOf } from '../git/names';
import { isKept } from '../git/objects';
import { SnapshotStore } from '../git/snapshot-store';
import { SUBMODULE_MODE, sizeOfStandIn, standInFor } from '../git/stand-in';
import { writeJson } from '../system/files/atomic-file';
import { exists, listFolder, readJson } from '../system/files/files';
import { removeFolder } from './folders';
import { packOf } from './git-objects';
import { type Filling, fillFolder, fillLfsFiles, gitIn, type TrackedFile, trackedIn } from './scratch-files';
import { copyInto, filesToCopy } from './worktree-files';

const LOCK_FILE =
  /(^|\/)([^/]*[.-]lock(b|file|\.(json|yaml|toml|hcl))?|npm-shrinkwrap\.json|go\.sum|requirements[^/]*\.txt|Package\.resolved)$/;
/** These say what is installed in a project that has no lock file. */
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|Cargo\.toml|Gemfile|composer\.json|go\.mod|pom\.xml)$/;

/** `made` are the ignored files and folders that were there once it had run. */
const SetUpNote = z.object({ key: z.string(), made: z.array(z.string()) });

export interface ScratchOrder {
  /** Holds the scratch checkouts of all repositories. */
  parent: string;
  /** Each task's snapshot as a commit, and the real commit that it stands on. There is at least one. */
  works: { checkout: Checkout; commit: string; head: string }[];
  /** The checkout whose ignored files are copied, and the agreed ones among them. */
  main: Checkout;
  copies: string[];
}

function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

function scratchFolderOf(parent: string, repository: string): string {
  return join(parent, digestOf(repository));
}

/** Removes the scratch checkouts that are not wanted, given whether they are of one of `repositories`, and when they were last opened. */
export async function sweepScratchCheckouts(
  parent: string,
  repositories: string[],
  isWanted: (isListed: boolean, usedAt: number) => boolean,
): Promise<void> {
  const listed = repositories.map((repository) => scratchFolderOf(parent, repository));
  for (const folder of (await listFolder(parent)).map((name) => join(parent, name)))
    if (!isWanted(listed.includes(folder), (await stat(folder)).mtimeMs)) await removeFolder(folder);
}

export class ScratchCheckout {
  /** Where its files are. It has the repository's name, from which some tools take the project's. */
  readonly dir: string;
  /** For merging. What is made with it is kept here, where no sweep of the snapshots takes it during a long search. */
  readonly repository: Checkout;
  /** How its files differ from those of a real checkout. */
  readonly remarks = new Set<string>();
  private readonly folder: string;
  private readonly sources: Checkout[];
  private readonly borrowed: string[];
  private tracked: TrackedFile[] = [];

  private constructor(private readonly order: ScratchOrder) {
    const { parent, main, works } = order;
    this.folder = scratchFolderOf(parent, repositoryOf(main));
    this.dir = join(this.folder, 'files', basename(repositoryOf(main)));
    this.sources = [main, ...works.map(({ checkout }) => checkout)];
    const store = new SnapshotStore(join(this.folder, 'merges'), main.commonDir);
    this.borrowed = [store.folder, join(main.commonDir, 'objects')];
    const submodules = this.sources.flatMap((each) => each.submodules.map(({ gitDir }) => join(gitDir, 'objects')));
    const look = main.look.withVariables({
      GIT_OBJECT_DIRECTORY: store.folder,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: asAlternates([join(main.commonDir, 'objects'), ...new Set(submodules)]),
    });
    this.repository = { ...main, store, look };
  }

  /** Only one may be open for a repository at a time. */
  static async open(order: ScratchOrder): Promise<ScratchCheckout> {
    const scratch = new ScratchCheckout(order);
    const { folder, repository } = scratch;
    await removeFolder(join(folder, 'merges'));
    await repository.store.prepare();
    await utimes(folder, new Date(), new Date());
    for (const { checkout, commit, head } of order.works)
      await repository.look.bytes(['unpack-objects', '-q'], { input: await packOf(checkout, [commit], [head]) });
    return scratch;
  }

  /** Gives it exactly the files of a commit. Those that git ignores stay. */
  async place(commit: string): Promise<void> {
    const from = async (...damaged: string[]): Promise<void> => {
      for (const name of damaged) await removeFolder(join(this.folder, name));
      await mkdir(join(this.folder, 'indexes'), { recursive: true });
      this.tracked = await this.fill('', this.order.main, this.borrowed, commit);
    };
    const unlessHopeless = (error: unknown): void => {
      if (codeOf(error) === 'ENOSPC') throw error;
      if (isPartialClone(this.order.main))
        throw new Error(`${messageOf(error)} This partial clone may not have downloaded all of the base’s files.`);
    };
    // What the set-up has installed is given up only if new indexes do not help.
    await from()
      .catch(() => from('indexes'))
      .catch(async (error: unknown) => {
        unlessHopeless(error);
        await from('indexes', 'set-up.json', 'files');
      });
    await this.copyIgnored().catch((error: unknown) =>
      this.remarks.add(`Not all of the ignored files were copied. ${messageOf(error)}`),
    );
  }

  /**
   * Has `run` set it up, unless that has been done with this `recipe` and these lock files, and all that it made is still
   * there. `run` throws if it fails. Gives whether it ran.
   */
  async setUp(recipe: unknown, run: () => Promise<void>): Promise<boolean> {
    const path = join(this.folder, 'set-up.json');
    const locks = this.tracked.filter(({ name }) => LOCK_FILE.test(name));
    const key = digestOf([recipe, locks.length > 0 ? locks : this.tracked.filter(({ name }) => MANIFEST.test(name))]);
    const note = await readJson(path, SetUpNote);
    const isThere = await Promise.all((note?.made ?? []).map((name) => statsOf(this.dir, name.replace(/\/$/, ''))));
    if (note?.key === key && isThere.every(Boolean)) return false;
    // One that is cut off may have removed half of what the last one installed.
    await rm(path, { force: true });
    const ignored = (): Promise<string[]> =>
      ignoredIn({ ...this.repository, look: gitIn(this.fillingOf('', this.order.main)) });
    const before = new Set(await ignored());
    await run();
    // What a check has left, such as a report, may come and go without a new set-up.
    const made = (await ignored()).filter((name) => !before.has(name) || note?.made.includes(name));
    await writeJson(path, { key, made });
    return true;
  }

  /** `prefix` is a submodule's name with a "/" after it, or empty for the top. */
  private fillingOf(prefix: string, source: Checkout): Pick<Filling, 'source' | 'dir' | 'index'> {
    const dir = join(this.dir, pathOf(prefix.slice(0, -1)));
    return { source, dir, index: join(this.folder, 'indexes', digestOf(prefix)) };
  }

  /** Gives the tracked files, those of submodules too. */
  private async fill(prefix: string, source: Checkout, borrowed: string[], commit: string): Promise<TrackedFile[]> {
    const filling = { ...this.fillingOf(prefix, source), borrowed, commit };
    const git = gitIn(filling);
    const pathsOf = (names: string[]): string => nameFiles(names.map((name) => pathOf(prefix + name)));
    await fillFolder(filling);
    const [own, pointers] = await Promise.all([trackedIn(git), fillLfsFiles(filling)]);
    if (pointers.length > 0)
      this.remarks.add(`Git LFS has not downloaded ${pathsOf(pointers)}, so a pointer stood in.`);
    const filters = [...source.settings.keys()].flatMap((key) => /^filter\.([\w-]+)\.\w+$/.exec(key)?.[1] ?? []);
    for (const filter of [...new Set(filters)].filter((name) => name !== 'lfs' && isFilter(source, name))) {
      const names = (await trackedIn(git, `:(attr:filter=${filter})`)).map(({ name }) => name);
      if (names.length > 0) this.remarks.add(`The filter "${filter}" was not run on ${pathsOf(names)}.`);
    }
    let all = own.map((file) => ({ ...file, name: prefix + file.name }));
    for (const file of all.filter(({ mode }) => mode === SUBMODULE_MODE))
      if (sizeOfStandIn(file.id) === undefined) all = all.concat(await this.fillSubmodule(file));
      else await this.copyLargeFile(file);
    return all;
  }

  /** From whichever of the user's checkouts has that commit. Nothing is fetched. */
  private async fillSubmodule({ name, id }: TrackedFile): Promise<TrackedFile[]> {
    for (const { root, submodules, open } of this.sources) {
      const inner = submodules.some((each) => each.name === name) && (await open(join(root, pathOf(name))));
      if (inner && (await isKept(inner, id)))
        return this.fill(`${name}/`, inner, [join(inner.commonDir, 'objects')], id);
    }
    await removeFolder(join(this.dir, pathOf(name)));
    await mkdir(fileAt(this.dir, name));
    this.remarks.add(`The submodule ${pathOf(name)} was empty, since no checkout has its commit.`);
    return [];
  }

  /** A snapshot holds only the size and time of a large uncommitted file, so it is copied from its task. */
  private async copyLargeFile({ name, id }: TrackedFile): Promise<void> {
    await removeFolder(join(this.dir, pathOf(name)));
    for (const { root } of this.sources) {
      const stats = await statsOf(root, name);
      if (stats?.isFile() && standInFor(stats, id.length) === id)
        return copyFile(fileAt(root, name), fileAt(this.dir, name), constants.COPYFILE_FICLONE);
    }
    this.remarks.add(`${pathOf(name)} was missing, since it has changed in its task.`);
  }

  /** Only those that the user or a check has written since they were last copied. */
  private async copyIgnored(): Promise<void> {
    const { root, paths } = await filesToCopy(this.order.main, this.order.copies);
    const tracked = new Set(paths.length > 0 ? this.tracked.map(({ name }) => name) : []);
    for (const path of paths.filter((each) => !tracked.has(nameOf(each)))) {
      const copy = join(this.dir, path);
      const own = await stat(join(root, path));
      const copied = (await exists(copy)) && (await stat(copy));
      if (copied && copied.size === own.size && Math.abs(copied.mtimeMs - own.mtimeMs) < 1) continue;
      await copyInto(this.dir, root, path, { replaces: true });
      await utimes(copy, own.atimeMs / 1000, own.mtimeMs / 1000);
    }
  }
}
