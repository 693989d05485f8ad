import { messageOf } from '@shared/errors';
import type { Snapshots } from '../../git/snapshots';
import { exists } from '../../system/files/files';
import { logError } from '../../system/files/log';
import type { Writer } from '../../writer/writer';
import type { ReviewFiles } from './review-files';

/** Recto 0.2.0 kept each session's reverts in its review. This hands them to the writer, so that they can still be undone. */
export async function moveRevertsToWriter(reviews: ReviewFiles, snapshots: Snapshots, writer: Writer): Promise<void> {
  for (const [id, { reverts = [] }] of await reviews.all()) {
    let isWhole = reverts.length > 0;
    for (const [index, { root, ...revert }] of reverts.entries()) {
      try {
        // Reverts had no times in 0.2.0. Each now gets the full time that a write is kept, in their order.
        const at = Date.now() - reverts.length + index;
        if (await exists(root)) await writer.adopt(await snapshots.open(root), { ...revert, at });
        else isWhole = false;
      } catch (error) {
        // The revert stays in the review, and is tried again at the next start.
        logError(new Error(`The revert of ${revert.label} in ${root} cannot be undone: ${messageOf(error)}`));
        isWhole = false;
      }
    }
    if (isWhole) await reviews.forgetReverts(id);
  }
}
