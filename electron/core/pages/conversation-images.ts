import { readFile, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { LIMITS } from '@shared/limits';
import type { AnswerContent } from '@shared/page';
import { endingOfAttachedImage } from '../../formats/attached-image';
import { writeAtomically } from '../../system/files/atomic-file';
import { exists, listFolder } from '../../system/files/files';
import { uniqueName } from '../../system/files/unique-name';
import type { ConversationFiles } from './conversation-files';

/** The images in one conversation's drafts and answers. */
export class ConversationImages {
  constructor(private readonly files: ConversationFiles) {}

  /** Gives the path. */
  async store(name: string, bytes: Uint8Array, scaled: Uint8Array | undefined): Promise<string> {
    const path = this.files.image(uniqueName(12) + endingOfAttachedImage(name, bytes));
    if (scaled) await writeAtomically(this.files.scaledImage(path), scaled);
    await writeAtomically(path, bytes);
    return path;
  }

  async check({ images = [] }: AnswerContent): Promise<void> {
    if (images.length > LIMITS.answerImages)
      throw new Error(`This answer has ${images.length} images, over the limit of ${LIMITS.answerImages}.`);
    for (const [at, path] of images.entries())
      if (!(await exists(path))) throw new Error(`The file of image ${at + 1} is gone. Remove it, or attach it again.`);
  }

  async remove(path: string): Promise<void> {
    for (const each of [this.files.image(path), this.files.scaledImage(path)]) await rm(each, { force: true });
  }

  /** All of them, or the one at `path`. */
  async copyFrom(source: ConversationFiles, path = ''): Promise<void> {
    for (const file of (await listFolder(source.own('images'))).filter((each) => each.startsWith(basename(path))))
      await writeAtomically(this.files.own('images', file), await readFile(source.own('images', file)));
  }
}
