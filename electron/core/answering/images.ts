import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { FileName } from '@shared/ids';
import { LIMITS } from '@shared/limits';
import { writeAtomically } from '../../system/files/atomic-file';
import { exists, listFolder, readRegularFile } from '../../system/files/files';

const SCALED = '.scaled';

/** A folder of attached images. Only a path's last name counts: an image can move, and no path leads out of the folder. */
export class Images {
  constructor(private readonly folder: string) {}

  pathOf(path: string): string {
    return join(this.folder, FileName.parse(basename(path)));
  }

  /** At a size that a model takes. */
  async read(path: string): Promise<Buffer> {
    const own = this.pathOf(path);
    return readRegularFile((await exists(own + SCALED)) ? own + SCALED : own, LIMITS.modelImageBytes);
  }

  async store(path: string, bytes: Uint8Array, scaled: Uint8Array | undefined): Promise<void> {
    if (scaled) await writeAtomically(this.pathOf(path) + SCALED, scaled);
    await writeAtomically(this.pathOf(path), bytes);
  }

  async remove(path: string): Promise<void> {
    for (const ending of ['', SCALED]) await rm(this.pathOf(path) + ending, { force: true });
  }

  /** Copies those of `paths` that the source has, or else all of its images. */
  async copyFrom(source: Images, paths?: string[]): Promise<void> {
    for (const file of await listFolder(source.folder))
      if (paths?.some((path) => file.startsWith(basename(path))) ?? true)
        await writeAtomically(join(this.folder, file), await readFile(join(source.folder, file)));
  }
}
