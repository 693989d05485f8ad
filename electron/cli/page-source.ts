import { basename, parse } from 'node:path';
import type { Readable } from 'node:stream';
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
export async function readInput(limitBytes: number, input: Readable = process.stdin): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limitBytes) break;
  }
  return Buffer.concat(chunks);
}

export type PageSource = Pick<PublishRequest, 'content' | 'format' | 'source' | 'warnings'>;

/** Reads the page that `webpane` was given: a file, or "-" for standard input. */
export async function readPageSource(file: string): Promise<PageSource> {
  if (file === '-' ? process.stdin.isTTY : /^\/dev\/(stdin$|fd\/)/.test(file))
    throw new UsageError('"-" reads the page from a pipe, as in: git diff | webpane -');
  const bytes = file === '-' ? await readInput(LIMITS.pageBytes) : await readRegularFile(file, LIMITS.pageBytes);
  // The HTML parser is loaded only for a page that may refer to a file.
  return pageSourceOf(file, bytes, async (format) =>
    (await import('../formats/embed')).embedFiles(bytes, format, file),
  );
}

/** `embed` gives the page with the files that it refers to. */
export async function pageSourceOf(
  file: string,
  given: Buffer,
  embed: (format: PageSource['format']) => Promise<Buffer>,
): Promise<PageSource> {
  const name = file === '-' ? '' : basename(file);
  checkPageSize(given, name ? file : 'The input');
  const format = detectFormat(given, name);
  const mayRefer =
    name &&
    ['html', 'markdown', 'svg'].includes(format) &&
    /(src|srcset|href|poster)\s*=|url\(|@import|!\[/i.test(decodeText(given));
  const bytes = mayRefer ? await embed(format) : given;
  checkPageSize(bytes, `With its images, ${file}`);
  return {
    content: bytes.toString('base64'),
    format,
    source: formatByEnding(name) ? parse(name).name : name,
    warnings: [],
  };
}
