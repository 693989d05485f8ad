import { dirname, join } from 'node:path';
import { watchPath } from '../system/files/watch';

/** Says when one of some refs may have moved, without asking git. */
export class RefWatch {
  private files = new Set<string>();
  /** By folder. Git replaces a ref's file, so it is the folder that tells, and many refs share one. */
  private readonly stops = new Map<string, () => void>();

  constructor(private readonly onChange: () => void) {}

  /** In place of those that it followed before. It says so once for new ones, which may have moved before they were watched. */
  follow(refs: { commonDir: string; ref: string }[]): void {
    const before = this.files;
    this.files = new Set(
      refs.flatMap(({ commonDir, ref }) =>
        [ref, 'packed-refs', 'reftable/tables.list'].map((name) => join(commonDir, name)),
      ),
    );
    const folders = new Set([...this.files].map(dirname));
    if ([...this.files].some((file) => !before.has(file) && this.stops.has(dirname(file)))) this.onChange();
    for (const [folder, stop] of this.stops) if (!folders.has(folder) && this.stops.delete(folder)) stop();
    for (const folder of [...folders].filter((each) => !this.stops.has(each)))
      this.stops.set(
        folder,
        watchPath(folder, (name) => (!name || this.files.has(join(folder, name))) && this.onChange()),
      );
  }
}
