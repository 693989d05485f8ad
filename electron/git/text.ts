// Shows a file's bytes as text, when its encoding is not known and no difference may be lost.
import { isUtf8 } from 'node:buffer';

/** As Latin-1: a lead byte with as many bytes as it calls for, or else any one byte that is not ASCII. */
const SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/** A byte that is not UTF-8 is spelt out, as in ⟨E9⟩. Decoding would make all such bytes look alike. */
export function visibleText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(SEQUENCE, (found) => {
    const sequence = Buffer.from(found, 'latin1');
    return isUtf8(sequence) ? sequence.toString() : sequence.toString('hex').toUpperCase().replace(/../g, '⟨$&⟩');
  });
}

/** By its byte order mark. UTF-32's begins as UTF-16's does. */
export function utf16OrderOf(bytes: Buffer): 'LE' | 'BE' | undefined {
  if (bytes.length % 2 !== 0) return undefined;
  const mark = bytes.toString('hex', 0, 4);
  if (mark.startsWith('feff')) return 'BE';
  return mark.startsWith('fffe') && mark !== 'fffe0000' ? 'LE' : undefined;
}
