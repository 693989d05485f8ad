import type { Attachment } from '@shared/composer';
import { formatBytes, LIMITS } from '@shared/limits';
import { quoteOn, quoteWord } from '@shared/quote';
import { useApp } from './app-store';
import { bridge, isPhone, request } from './bridge';

const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

interface Taken {
  images: Attachment[];
  text: string;
}

/** The machine that files are given to. */
interface Destination {
  isOnHost: boolean;
  store(upload: { name: string; bytes: Uint8Array }, isImage: boolean): Promise<Attachment>;
}

/** For a message to a session. */
export function takeFiles(id: string, files: File[]): Promise<Taken> {
  return takeFilesTo(files, {
    isOnHost: useApp.getState().tabs.some((tab) => tab.id === id && tab.host),
    store: (upload, isImage) => request(isImage ? 'composer.storeImage' : 'composer.storeFile', { id, ...upload }),
  });
}

/** Images are stored, to be attached. Any other file becomes its path: on a host, that of a copy there. */
export async function takeFilesTo(files: File[], { isOnHost, store }: Destination): Promise<Taken> {
  const images: Attachment[] = [];
  const paths: string[] = [];
  for (const file of files) {
    const { name, size } = file;
    const isImage = IMAGE_TYPE.test(file.type);
    if (!isImage && isPhone) throw new Error(`${name} is not a PNG, JPEG, GIF or WebP image.`);
    if (!isImage && !isOnHost) {
      const path = bridge.pathOf(file);
      if (!path) throw new Error(`${name} is not a file on disk, so it has no path to give.`);
      paths.push(quoteOn(bridge.platform, path));
      continue;
    }
    const what = isImage ? 'an image' : 'a file that is sent to a host';
    if (size > LIMITS.imageBytes)
      throw new Error(
        `${name} is ${formatBytes(size)}, over the limit of ${formatBytes(LIMITS.imageBytes)} for ${what}.`,
      );
    const content = await file.arrayBuffer().catch(() => {
      throw new Error(`${name} is a folder, or cannot be read.`);
    });
    const stored = await store({ name, bytes: new Uint8Array(content) }, isImage);
    if (isImage) images.push(stored);
    else paths.push(quoteWord(stored.path));
  }
  return { images, text: paths.join(' ') };
}

/** Copying from a document gives its text and a picture of it; the text is what was meant. */
export function pastedFiles(data: DataTransfer | null): File[] {
  const files = [...(data?.files ?? [])];
  return data?.getData('text/plain') && !files.some((file) => bridge.pathOf(file)) ? [] : files;
}
