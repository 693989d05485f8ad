import { LIMITS } from '@shared/limits';

/** Cuts text into parts that an agent will not shorten, never inside a character. */
export function splitIntoParts(text: string, partBytes: number = LIMITS.answerPartBytes): string[] {
  const bytes = Buffer.from(text);
  const parts: string[] = [];
  for (let start = 0; start < bytes.length; ) {
    let end = Math.min(start + partBytes, bytes.length);
    while (((bytes[end] ?? 0) & 0xc0) === 0x80) end--;
    parts.push(bytes.toString('utf8', start, end));
    start = end;
  }
  return parts;
}
