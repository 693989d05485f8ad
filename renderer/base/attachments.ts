import type { Attachment } from '@shared/contract';
import { formatBytes, LIMITS } from '@shared/limits';
import { quoteOn } from '@shared/quote';
import { bridge, request } from './bridge';

const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

/** Images are stored, to be attached. Any other file becomes its path. */
export async function takeFiles(files: File[]): Promise<{ images: Attachment[]; text: string }> {
  const images: Attachment[] = [];
  const paths: string[] = [];
  for (const file of files) {
    const path = bridge.pathOf(file);
    if (!IMAGE_TYPE.test(file.type)) {
      if (!path) throw new Error(`${file.name} is not a file on disk, so it has no path to give.`);
      paths.push(quoteOn(bridge.platform, path));
    } else if (file.size > LIMITS.imageBytes) {
      throw new Error(
        `${file.name} is ${formatBytes(file.size)}, over the limit of ${formatBytes(LIMITS.imageBytes)} for an image.`,
      );
    } else {
      images.push(
        await request('composer.storeImage', { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) }),
      );
    }
  }
  return { images, text: paths.join(' ') };
}

/** Copying from a document gives its text and a picture of it; the text is what was meant. */
export function pastedFiles(data: DataTransfer | null): File[] {
  const files = [...(data?.files ?? [])];
  return data?.getData('text/plain') && !files.some((file) => bridge.pathOf(file)) ? [] : files;
}
