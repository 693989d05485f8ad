// Tells whether anything in a checkout may have changed, without asking git.
import { type FSWatcher, realpathSync, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { codeOf } from '@shared/errors';
import type { Checkout } from './checkout';
import { ignoredIn } from './dirty-files';
import { fileAt } from './names';

/** Linux needs a watch for each folder, and the user's own tools need some of the system's supply too. */
const FOLDERS_WATCHED = 12_000;
const FOLDERS_OF_ONE_CHECKOUT = 2000;

/** Finding out that a checkout has too many folders takes longer than reading its files. */
const TOO_LARGE_FOR_MS = 600_000;

let foldersWatched = 0;
const tooLarge = new Set<string>();

/** Watches until the first change. Start it before reading the checkout, so that no change falls in between. */
export class ChangeWatch {
  /** `blind` if the checkout has too many folders to watch, so that it may change unseen. */
  state: 'unchanged' | 'changed' | 'blind' = 'unchanged';
  private watchers: FSWatcher[] = [];

  private constructor(private readonly onChange: () => void) {}

  static async start(checkout: Checkout, onChange: () => void): Promise<ChangeWatch> {
    const changeWatch = new ChangeWatch(onChange);
    if (tooLarge.has(checkout.root)) changeWatch.stop('blind');
    else await changeWatch.cover(checkout).catch(() => changeWatch.stop('blind'));
    return changeWatch;
  }

  stop(state: 'changed' | 'blind' = 'changed'): void {
    if (this.state !== 'changed') this.state = state;
    for (const watcher of this.watchers) watcher.close();
    foldersWatched -= this.watchers.length;
    this.watchers = [];
  }

  private add(path: string | Buffer, recursive = false): void {
    if (this.state !== 'unchanged') return;
    if (foldersWatched >= FOLDERS_WATCHED) throw new Error('There are too many folders to watch.');
    const onChange = (): void => {
      this.stop();
      this.onChange();
    };
    this.watchers.push(
      watch(realpathSync.native(path), { recursive, persistent: false }, onChange).on('error', onChange),
    );
    foldersWatched++;
  }

  private async cover(checkout: Checkout): Promise<void> {
    const { root, gitDir, submodules } = checkout;
    for (const folder of [gitDir, ...submodules.map((each) => each.gitDir)]) this.add(folder);
    if (process.platform !== 'linux') return this.add(root, true);
    const ignored = new Set(await ignoredIn(checkout));
    const folders = [''];
    for (const folder of folders) {
      if (this.state !== 'unchanged') return;
      if (folders.length > FOLDERS_OF_ONE_CHECKOUT) {
        tooLarge.add(root);
        setTimeout(() => tooLarge.delete(root), TOO_LARGE_FOR_MS).unref();
        return this.stop('blind');
      }
      try {
        this.add(fileAt(root, folder));
        for (const entry of await readdir(fileAt(root, folder), { withFileTypes: true, encoding: 'latin1' })) {
          const name = `${folder}${entry.name}/`;
          if (entry.isDirectory() && entry.name !== '.git' && !ignored.has(name)) folders.push(name);
        }
      } catch (error) {
        // Git cannot see into such a folder either.
        if (codeOf(error) !== 'EACCES') throw error;
      }
    }
  }
}
