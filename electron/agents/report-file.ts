import type { z } from 'zod';
import { parseJson, readRegularFile } from '../system/files/files';

const MAX_REPORT_BYTES = 8 << 20;

/** A file in which an agent reports on itself. One that is missing, huge, a pipe or unrecognised reads as nothing. */
export async function readReport<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const bytes = await readRegularFile(path, MAX_REPORT_BYTES).catch(() => '');
  return parseJson(bytes.toString(), schema);
}
