import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { Draft, PageRef } from '@shared/page';
import { request } from '../base/bridge';
import { describeExcess } from '../ui/text-size';

type DraftImage = Draft['images'][number];

async function bytesIn(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

/** Undefined if a model takes the image as it is. */
async function scaledForModels(file: File, image: ImageBitmap): Promise<Uint8Array | undefined> {
  const scale = Math.min(1, LIMITS.modelImagePixels / Math.max(image.width, image.height));
  if (scale === 1 && file.size <= LIMITS.modelImageBytes) return undefined;
  const [width = 1, height = 1] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = new OffscreenCanvas(width, height);
  canvas
    .getContext('2d')
    ?.drawImage(
      await createImageBitmap(image, { resizeWidth: width, resizeHeight: height, resizeQuality: 'high' }),
      0,
      0,
    );
  // PNG keeps a screenshot's text sharp. A photograph is too large in it.
  const sharp = await canvas.convertToBlob({ type: 'image/png' });
  return bytesIn(
    sharp.size <= LIMITS.modelImageBytes ? sharp : await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.8 }),
  );
}

async function store(page: PageRef, file: File): Promise<DraftImage> {
  const { name, size } = file;
  if (size > LIMITS.imageBytes) throw new Error(`${name} is ${describeExcess(size, LIMITS.imageBytes)} for an image.`);
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`${name} cannot be read as a PNG, JPEG, GIF or WebP image.`);
  });
  const scaled = await scaledForModels(file, image).finally(() => image.close());
  return { name, path: await request('pages.storeImage', { page, name, bytes: await bytesIn(file), scaled }) };
}

/** Stores each file that can be and hands it to `add`. Gives why the others were refused. */
export async function attachImages(
  page: PageRef,
  files: File[],
  draft: { count(): number; add(image: DraftImage): void },
): Promise<string | undefined> {
  const refusals: string[] = [];
  for (const file of files) {
    try {
      if (draft.count() >= LIMITS.answerImages)
        throw new Error(`${file.name} was left out: an answer takes ${LIMITS.answerImages} images.`);
      draft.add(await store(page, file));
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  return refusals.join(' ') || undefined;
}
