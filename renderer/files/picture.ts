import type { FileContent } from '@shared/browsing';

/** Undefined for a file that is no image. As an image, an SVG runs no script and loads nothing. */
export function pictureOf(content: FileContent | undefined): Blob | undefined {
  if (content?.kind === 'image') return new Blob([new Uint8Array(content.bytes)]);
  return content?.kind === 'svg' ? new Blob([content.text], { type: 'image/svg+xml' }) : undefined;
}
