import { basename, dirname, join } from 'node:path';
import { watchPath } from '../system/files/watch';

/** Says when one of some refs may have moved, without asking git. */
export class RefWatch {
  private readonly stops = new Map<string, () => void>();

  constructor(private readonly onChange: () => void) {}

  /** In place of those that it followed before. */
  follow(refs: { commonDir: string; ref: string }[]): void {
    const files = new Set(
      refs.flatMap(({ commonDir, ref }) =>
        [ref, 'packed-refs', 'reftable/tables.list'].map((name) => join(commonDir, name)),
      ),
    );
    for (const [file, stop] of this.stops) if (!files.has(file) && this.stops.delete(file)) stop();
    // Git replaces the file, so it is its folder that tells.
    for (const file of [...files].filter((each) => !this.stops.has(each)))
      this.stops.set(
        file,
        watchPath(dirname(file), (name = basename(file)) => name === basename(file) && this.onChange()),
      );
  }
}
