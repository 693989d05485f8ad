import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { formatBytes, LIMITS } from '@shared/limits';
import { writeAtomically } from '../../../system/files/atomic-file';
import { checkFolder } from '../../../system/files/files';

export interface ExportControl {
  signal?: AbortSignal;
  onProgress?(bytes: number): void;
  limitBytes?: number;
}

export function checkExportSize(bytes: number, { limitBytes = LIMITS.exportBytes }: ExportControl): void {
  if (bytes > limitBytes) throw new Error(`This export would pass the limit of ${formatBytes(limitBytes)}.`);
}

/** Streams to a hidden file, which takes the final name only once it is whole and on the disk. */
export async function writeExport(
  path: string,
  parts: AsyncIterable<string | Buffer>,
  control: ExportControl,
): Promise<void> {
  await checkFolder(dirname(path));
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new Error(`${path} is ${existing.isDirectory() ? 'a folder' : 'not a file'}. Name a file to write.`);
  async function* checked(): AsyncGenerator<string | Buffer> {
    let bytes = 0;
    for await (const part of parts) {
      if (control.signal?.aborted) break;
      bytes += Buffer.byteLength(part);
      checkExportSize(bytes, control);
      control.onProgress?.(bytes);
      yield part;
    }
    if (control.signal?.aborted) throw new Error('The export was cancelled.');
  }
  await writeAtomically(path, checked());
}
