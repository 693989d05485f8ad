import type { Target } from '@shared/answering';
import { LIMITS } from '@shared/limits';
import { request } from '../base/bridge';
import { describeExcess } from '../ui/text-size';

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

/** Gives the path. */
export async function storeImage(target: Target, file: File): Promise<string> {
  const { name, size } = file;
  if (size > LIMITS.imageBytes) throw new Error(`${name} is ${describeExcess(size, LIMITS.imageBytes)} for an image.`);
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`${name} cannot be read as a PNG, JPEG, GIF or WebP image.`);
  });
  const scaled = await scaledForModels(file, image).finally(() => image.close());
  return request('answers.storeImage', { target, id: crypto.randomUUID(), name, bytes: await bytesIn(file), scaled });
}
