import { messageOf } from '@shared/errors';
import type { PageFormat, RenderedPage } from '@shared/page-format';
import type { PageRenderer } from './page-renderer';

const LONG_BYTES = 128 << 10;
const FIRST_SCREEN_BYTES = 16 << 10;

/** The beginning of a page that takes long to render, to show meanwhile. Undefined for any other page. */
export function firstScreenOf(bytes: Buffer, format: PageFormat): Buffer | undefined {
  const isLong = bytes.length > LONG_BYTES && (format === 'markdown' || format === 'diff');
  return isLong ? bytes.subarray(0, FIRST_SCREEN_BYTES) : undefined;
}

/** What is in all of a page that was stored by its first screen. It is too late to refuse it, so a failure is a warning. */
export function inspectWhole(
  renderer: PageRenderer,
  bytes: Buffer,
  format: PageFormat,
): Promise<Pick<RenderedPage, 'hasForm' | 'warnings'>> {
  return renderer.render(bytes, format).catch((error: unknown) => ({ hasForm: false, warnings: [messageOf(error)] }));
}
