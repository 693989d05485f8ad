import { formatBytes, LIMITS } from '@shared/limits';
import { endingOf, imageFormat } from './formats';

/** The ending to store an image under that the user attached. Throws a refusal that names it if it cannot be one. */
export function endingOfAttachedImage(name: string, bytes: Uint8Array): string {
  if (bytes.length > LIMITS.imageBytes) {
    throw new Error(
      `${name} is ${formatBytes(bytes.length)}, over the limit of ${formatBytes(LIMITS.imageBytes)} for an image.`,
    );
  }
  const format = imageFormat(bytes);
  if (!format) throw new Error(`${name} is not a PNG, JPEG, GIF or WebP image.`);
  return endingOf(format);
}
