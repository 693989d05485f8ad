import { extname } from 'node:path';
import type { PageFormat } from '@shared/page-format';
import { decodeText } from '../system/files/text-encoding';
import { withoutColors } from './escape';

/** The first ending is the one that we write. */
const ENDINGS: Record<PageFormat, string[]> = {
  html: ['.html', '.htm', '.xhtml'],
  markdown: ['.md', '.markdown', '.mdown', '.mkd'],
  diff: ['.diff', '.patch'],
  text: ['.txt', '.text', '.log'],
  csv: ['.csv'],
  tsv: ['.tsv'],
  svg: ['.svg'],
  png: ['.png'],
  jpeg: ['.jpg', '.jpeg'],
  gif: ['.gif'],
  webp: ['.webp'],
};

const IMAGE_SIGNATURES: [PageFormat, RegExp][] = [
  ['png', /^\x89PNG\r\n/],
  ['jpeg', /^\xff\xd8\xff/],
  ['gif', /^GIF8[79]a/],
  ['webp', /^RIFF.{4}WEBP/s],
];

export function endingOf(format: PageFormat): string {
  return ENDINGS[format][0] ?? '';
}

export function formatByEnding(fileName: string): PageFormat | undefined {
  const ending = extname(fileName).toLowerCase();
  return (Object.keys(ENDINGS) as PageFormat[]).find((format) => ENDINGS[format].includes(ending));
}

export function imageFormat(bytes: Uint8Array): PageFormat | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('latin1');
  return IMAGE_SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

export function isImage(format: PageFormat): boolean {
  return IMAGE_SIGNATURES.some(([each]) => each === format);
}

/** Goes by the file's ending where there is a known one, and otherwise by its content. */
export function detectFormat(bytes: Uint8Array, fileName = ''): PageFormat {
  const image = imageFormat(bytes);
  if (image) return image;
  const named = formatByEnding(fileName);
  const start = decodeText(bytes.subarray(0, 16_384));
  if (start.includes('\0') || start.startsWith('%PDF') || (named && isImage(named))) {
    throw new Error(`${fileName || 'This'} is not text, or a PNG, JPEG, GIF or WebP image.`);
  }
  if (named) return named;
  // Source code and data are shown as they are; "plan v1.2" has no ending to speak of.
  return /^\.[a-z]\w{0,7}$/i.test(extname(fileName)) ? 'text' : formatOfText(start);
}

function formatOfText(text: string): PageFormat {
  const start = withoutColors(text).replace(/^(\s|<\?xml.*?\?>|<!--.*?-->|<!DOCTYPE svg[^>]*>)+/is, '');
  if (/^<svg[\s>]/i.test(start)) return 'svg';
  if (/^<(!doctype|html|head|body)[\s>]/i.test(start)) return 'html';
  const hasMarkdown = /^(#{1,6} |```)/m.test(start);
  if (/^<[a-z][\w-]*[\s>/]/i.test(start) && !hasMarkdown) return 'html';
  const opensLikeDiff = /^(diff |Index: |--- |From [0-9a-f]{40} |commit [0-9a-f]{7})/.test(start);
  return opensLikeDiff && /^(@@+ -\d|diff --git )/m.test(start) ? 'diff' : 'markdown';
}
