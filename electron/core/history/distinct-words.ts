const SLOTS = 1 << 14;

/** For each byte, itself in lower case if it is part of a word, and otherwise 0. */
const LETTERS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return byte > 127 ? byte : /[a-z0-9]/i.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
});

/** By hash: where the last word with that hash stands in the output, plus one. */
const seen = new Int32Array(SLOTS);
const reused = Buffer.allocUnsafe(1 << 20);

/**
 * The words of a text with most repeats taken out, which holds until the next call. The index only asks whether a word
 * is there, and passing over a repeat here costs a fraction of what it costs SQLite.
 */
export function distinctWords(text: string): Buffer {
  const bytes = text.length * 3 < reused.length ? reused : Buffer.allocUnsafe(Buffer.byteLength(text) + 1);
  const length = bytes.write(text);
  bytes[length] = 0;
  seen.fill(0);
  // The output is written over the input, behind the byte being read.
  let start = 0;
  let end = 0;
  let hash = 0;
  for (let at = 0; at <= length; at++) {
    const letter = LETTERS[bytes[at] as number] as number;
    if (letter) {
      bytes[end++] = letter;
      hash = Math.imul(hash ^ letter, 16_777_619);
    } else if (end > start) {
      bytes[end++] = 0x20;
      const slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
      let earlier = (seen[slot] as number) - 1;
      let own = start;
      while (earlier >= 0 && own < end && bytes[earlier++] === bytes[own]) own++;
      if (own === end) end = start;
      else seen[slot] = start + 1;
      start = end;
      hash = 0;
    }
  }
  return bytes.subarray(0, end);
}
