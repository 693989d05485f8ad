import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function writeHandlers({ writer, worktrees }: Parts): HandlersOf<'writes'> {
  return {
    'writes.list': () => writer.list(),
    'writes.running': () => writer.running,
    'writes.stop': ({ writeId }) => writer.stop(writeId),
    'writes.undo': ({ writeId }) => worktrees.undo(writeId),
    'writes.redo': async ({ writeId }) => void (await writer.reverse(writeId, { isRedo: true })),
    'writes.oldFiles': ({ writeId }) => writer.oldFilesOf(writeId),
    'writes.forget': ({ writeId }) => writer.forget(writeId),
  };
}
