import type { PageFormat } from '@shared/page-format';

const LONG_BYTES = 128 << 10;
const LEAD_BYTES = 16 << 10;

/** The beginning of a page that takes long to render, to show meanwhile. Undefined for any other page. */
export function leadOf(bytes: Buffer, format: PageFormat): Buffer | undefined {
  const isLong = bytes.length > LONG_BYTES && (format === 'markdown' || format === 'diff');
  return isLong ? bytes.subarray(0, LEAD_BYTES) : undefined;
}
