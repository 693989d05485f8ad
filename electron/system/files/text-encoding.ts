export interface DecodedText {
  text: string;
  /** The bytes are not Unicode and name no charset, so Windows-1252 was assumed. */
  guessed: boolean;
}

const DECLARATION =
  /<meta[^>]+charset\s*=\s*["']?([\w-]+)|<\?xml[^>]+encoding\s*=\s*["']([\w-]+)|@charset\s+"([\w-]+)/i;

/** Reads text as editors save it: with a BOM, as UTF-16, in a declared legacy charset, with any line ending. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding ?? 'windows-1252').decode(bytes);
  return { text: text.replace(/\r\n?/g, '\n'), guessed: !encoding };
}

function encodingOf(bytes: Uint8Array): string | undefined {
  const wide = utf16Order(bytes);
  if (wide) return wide;
  const declared = declaredEncoding(bytes);
  // Legacy text is hardly ever valid UTF-8, while files often keep a stale declaration. ISO-2022 is 7-bit.
  if (declared === 'iso-2022-jp') return declared;
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return 'utf-8';
  } catch {
    return bytes[0] === 0xef && bytes[1] === 0xbb ? 'utf-8' : declared;
  }
}

function utf16Order(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // With no BOM, ASCII characters give it away: one half of each is zero.
  const sample = bytes.subarray(0, 1024);
  const zeros = (parity: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (odd > sample.length / 8 && even < odd / 8) return 'utf-16le';
  if (even > sample.length / 8 && odd < even / 8) return 'utf-16be';
  return undefined;
}

function declaredEncoding(bytes: Uint8Array): string | undefined {
  const label = DECLARATION.exec(new TextDecoder('latin1').decode(bytes.subarray(0, 4096)))
    ?.slice(1)
    .find(Boolean);
  try {
    const encoding = label && new TextDecoder(label).encoding;
    return encoding && !encoding.startsWith('utf-') ? encoding : undefined;
  } catch {
    return undefined;
  }
}
