import { isUtf8 } from 'node:buffer';
import type { PageFormat } from '@shared/page-format';
import { getEncoding } from 'encoding-sniffer';
import { decodeMarkup, decodeText, withUnixLineEndings } from '../system/files/text-encoding';

/** Only these can declare a charset. Markdown or a diff that holds `<meta charset>` is quoting it. */
export function isMarkup(format: PageFormat): boolean {
  return format === 'html' || format === 'svg';
}

/** Whether a page is read as UTF-8, since it names no other encoding, and has bytes that are not. */
export function isBrokenUtf8(bytes: Uint8Array, format: PageFormat): boolean {
  const fallback = isMarkup(format) ? { defaultEncoding: 'utf-8' } : { userEncoding: 'utf-8' };
  return !isUtf8(bytes) && getEncoding(bytes, fallback) === 'UTF-8';
}

export function decodePage(bytes: Uint8Array, format: PageFormat): string {
  const text = isMarkup(format) ? decodeMarkup(bytes) : decodeText(bytes);
  // As in git, a lone CR in a diff is part of its line.
  return format === 'diff' && text.includes('\n') ? text.replaceAll('\r\n', '\n') : withUnixLineEndings(text);
}

/** As UTF-8. A page that declares another charset gets a BOM, or it would be read back in that charset. */
export function encodePage(text: string, format: PageFormat): Buffer {
  const bytes = Buffer.from(text);
  const declaresAnother = isMarkup(format) && getEncoding(bytes, { defaultEncoding: 'utf-8' }) !== 'UTF-8';
  return declaresAnother ? Buffer.from(`\ufeff${text}`) : bytes;
}
