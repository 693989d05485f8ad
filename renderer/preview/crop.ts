import type { Rect } from '@shared/page';

/** Enough to show what stands next to it. */
const MARGIN_PIXELS = 12;

/** `rect` is in a view that is `viewWidth` wide, of which `picture` may have more pixels. */
export async function crop(picture: Blob, rect: Rect, viewWidth: number): Promise<Blob> {
  const image = await createImageBitmap(picture);
  const within = (at: number, size: number): number =>
    Math.min(size, Math.max(0, Math.round((at * image.width) / viewWidth)));
  const [left, top] = [
    within(rect.x - MARGIN_PIXELS, image.width - 1),
    within(rect.y - MARGIN_PIXELS, image.height - 1),
  ];
  const [right, bottom] = [
    within(rect.x + rect.width + MARGIN_PIXELS, image.width),
    within(rect.y + rect.height + MARGIN_PIXELS, image.height),
  ];
  const canvas = document.createElement('canvas');
  Object.assign(canvas, { width: Math.max(1, right - left), height: Math.max(1, bottom - top) });
  canvas.getContext('2d', { willReadFrequently: true })?.drawImage(image, -left, -top);
  image.close();
  // At once: the calls that give a blob wait for the window to be idle.
  const bytes = Uint8Array.from(atob(canvas.toDataURL().split(',')[1] ?? ''), (character) => character.charCodeAt(0));
  return new Blob([bytes], { type: 'image/png' });
}

export function asPicture(bytes: Uint8Array): Blob {
  return new Blob([new Uint8Array(bytes)], { type: 'image/png' });
}
