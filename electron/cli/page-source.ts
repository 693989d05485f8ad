import { basename, parse } from 'node:path';
import { UsageError } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import type { PublishRequest } from '../exchange/requests';
import { detectFormat, formatByEnding } from '../formats/formats';
import { readRegularFile } from '../system/files/files';
import { decodeText } from '../system/files/text-encoding';

export function checkPageSize(bytes: Uint8Array, what: string): void {
  if (bytes.length === 0) throw new Error(`${what} is empty.`);
  if (bytes.length > LIMITS.pageBytes)
    throw new Error(`${what} is over the limit of ${formatBytes(LIMITS.pageBytes)} for a page.`);
}

/** It stops reading once it has more than `limitBytes`. */
export async function readStandardInput(limitBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limitBytes) break;
  }
  return Buffer.concat(chunks);
}

/** Reads the page that `webpane` was given: a file, or "-" for standard input. */
export async function readPageSource(
  file: string,
): Promise<Pick<PublishRequest, 'content' | 'format' | 'source' | 'warnings'>> {
  const name = file === '-' ? '' : basename(file);
  if (!name && process.stdin.isTTY) throw new UsageError('"-" reads the page from a pipe, as in: git diff | webpane -');
  let bytes = name ? await readRegularFile(file, LIMITS.pageBytes) : await readStandardInput(LIMITS.pageBytes);
  checkPageSize(bytes, name ? file : 'The input');
  const format = detectFormat(bytes, name);
  // The HTML parser is loaded only for a page that may refer to a file.
  if (
    name &&
    ['html', 'markdown', 'svg'].includes(format) &&
    /(src|srcset|href|poster)\s*=|url\(|@import|!\[/i.test(decodeText(bytes))
  ) {
    bytes = await (await import('../formats/embed')).embedFiles(bytes, format, file);
    checkPageSize(bytes, `With its images, ${file}`);
  }
  return {
    content: bytes.toString('base64'),
    format,
    source: formatByEnding(name) ? parse(name).name : name,
    warnings: [],
  };
}
