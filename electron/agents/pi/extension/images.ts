import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PiImage } from './api';

/** To Pi a path in a message is only text. So the images that Recto has stored, and that the message names, are attached. */
export function imagesNamedIn(text: string, uploads: string): PiImage[] {
  if (!text.includes(uploads)) return [];
  return readdirSync(uploads).flatMap((name) => {
    const [, kind] = /\.(png|jpe?g|gif|webp)$/.exec(name) ?? [];
    const path = join(uploads, name);
    if (!kind || !text.includes(path)) return [];
    return { type: 'image', mimeType: `image/${kind.replace('jpg', 'jpeg')}`, data: readFileSync(path, 'base64') };
  });
}
