import { decodeBuffer } from 'encoding-sniffer';

/** UTF-8, unless a BOM says otherwise. A `<meta charset>` in it is only words: naming UTF-8 here outranks that. */
export function decodeText(bytes: Uint8Array): string {
  return decodeBuffer(bytes as Buffer, { userEncoding: 'utf-8' });
}

/** HTML or XML, which may also declare its charset. */
export function decodeMarkup(bytes: Uint8Array): string {
  return decodeBuffer(bytes as Buffer, { defaultEncoding: 'utf-8' });
}

export function withUnixLineEndings(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
