// Reads one file of a checkout for the viewer, or says why it is not shown.
import type { Stats } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileContent } from '@shared/browsing';
import { codeOf, messageOf } from '@shared/errors';
import { formatBytes, LIMITS } from '@shared/limits';
import { formatByEnding, imageFormat } from '../../formats/formats';
import type { Checkout } from '../../git/checkout';
import { editsIn, moveRange } from '../../git/line-ranges';
import { utf16OrderOf, visibleText } from '../../git/text';
import { hunksOf } from '../../git/tree-diff';
import { readRegularFile } from '../../system/files/files';
import { decodeText } from '../../system/files/text-encoding';
import { isBehindLink, isListed } from './file-list';

/** As git does, a file is taken for binary if there is a NUL this near its start. */
const SNIFFED_BYTES = 8000;

async function whyUnread(checkout: Checkout, path: string, stats: Stats | undefined): Promise<string | undefined> {
  if (!stats) return /\\[23]\d\d/.test(path) ? 'Its name is not UTF-8.' : 'There is no such file now.';
  if (await isBehindLink(checkout.root, path)) return 'One of its folders is a link, which Files does not follow.';
  if (stats.isDirectory()) return 'It is a folder, or a submodule that is not checked out.';
  if (!(await isListed(checkout, path))) return 'Git ignores it, or does not list it.';
  if (stats.isSymbolicLink()) return `It is a link to ${await readlink(join(checkout.root, path))}.`;
  if (stats.size <= LIMITS.viewerFileBytes) return undefined;
  return `It is too large: ${formatBytes(stats.size)}, over the limit of ${formatBytes(LIMITS.viewerFileBytes)}.`;
}

export async function contentOf(checkout: Checkout, path: string, stats: Stats | undefined): Promise<FileContent> {
  const why = await whyUnread(checkout, path, stats);
  if (why) return { kind: 'unshown', why };
  let bytes: Buffer;
  try {
    bytes = await readRegularFile(join(checkout.root, path), LIMITS.viewerFileBytes);
  } catch (error) {
    const isForbidden = codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM';
    return { kind: 'unshown', why: isForbidden ? 'You have no permission to read it.' : messageOf(error) };
  }
  if (imageFormat(bytes)) return { kind: 'image', bytes: new Uint8Array(bytes) };
  const isUtf16 = utf16OrderOf(bytes) !== undefined;
  if (!isUtf16 && bytes.subarray(0, SNIFFED_BYTES).includes(0))
    return { kind: 'unshown', why: `It is a binary file of ${formatBytes(bytes.length)}.` };
  // It goes to the snapshot store, so that its lines can be followed once the file has been edited.
  const blob = await checkout.look.text(['hash-object', '-w', '--stdin', `--path=${path}`], { input: bytes });
  const format = formatByEnding(path);
  const kind = format === 'markdown' || format === 'svg' ? format : 'text';
  return { kind, blob, text: isUtf16 ? decodeText(bytes) : visibleText(bytes) };
}

/** Where lines of one version are in another. Undefined if the first has left the snapshot store. */
export async function followLines(
  checkout: Checkout,
  { blob, lines }: { blob: string; lines: number[] },
  later: string,
): Promise<number[] | undefined> {
  if (blob === later) return lines;
  const [before, after] = [blob, later].map((id) => ({ id, mode: '100644' }));
  const hunks = await hunksOf(checkout, { before, after }, { context: 0 }).catch(() => undefined);
  if (hunks === undefined) return undefined;
  const edits = editsIn(hunks);
  return lines.map((line) => moveRange({ start: line - 1, end: line }, edits).start + 1);
}
