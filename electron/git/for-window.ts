import type { ChangedFile } from '@shared/review';
import type { Change } from './listing';

/** A changed file without what only git needs to know of it. */
export function forWindow({
  name: _name,
  oldName: _oldName,
  stored: _stored,
  unfiltered: _unfiltered,
  ...file
}: Change): ChangedFile {
  return file;
}
