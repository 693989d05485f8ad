import { listBranches } from '../../git/base';
import { branchCommitsOf } from '../../git/branch-commits';
import { readBlob } from '../../git/objects';
import { visibleText } from '../../git/text';
import { hunksOf } from '../../git/tree-diff';
import { readFileIn } from '../../git/tree-files';
import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function reviewHandlers({ review, writer, sessions, agents }: Parts): HandlersOf<'review'> {
  const { changes, handoffs } = review;
  const checkoutOf = (id: string): ReturnType<typeof changes.checkoutOf> => changes.checkoutOf(sessions.get(id));
  return {
    'review.list': ({ id, since }) => changes.list(sessions.get(id), { since }),
    'review.read': ({ id, ...question }) => changes.read(sessions.get(id), question),
    'review.blob': async ({ id, blob }) => readBlob(await checkoutOf(id), blob),
    async 'review.text'({ id, blob, path }) {
      const checkout = await checkoutOf(id);
      return visibleText(await (path ? readFileIn(checkout, blob, path) : readBlob(checkout, blob)));
    },
    'review.fetch': ({ id, scope }) => changes.fetch(sessions.get(id), scope),
    'review.hunks': async ({ id, ignoresWhitespace, ...file }) =>
      hunksOf(await checkoutOf(id), file, { ignoresWhitespace }),
    async 'review.commits'({ id }) {
      const checkout = await checkoutOf(id);
      return branchCommitsOf(checkout, await changes.baseOf(checkout));
    },
    'review.branches': async ({ id }) => listBranches(await checkoutOf(id)),
    'review.setBase': ({ id, name }) => changes.setBase(sessions.get(id), name),
    'review.markViewed': ({ id, key, isViewed }) => changes.markViewed(sessions.get(id), key, isViewed),
    'review.resolve': ({ id, threadId, isResolved }) => changes.resolve(sessions.get(id), threadId, isResolved),
    'review.dropFinding': ({ id, findingId }) => changes.dropFinding(sessions.get(id), findingId),
    'review.revert': async ({ id, label, ...reverting }) =>
      writer.revert(await changes.checkoutToWrite(sessions.get(id)), label, reverting),
    'review.dismissReverts': async ({ id }) => writer.dismissReverts((await checkoutOf(id)).root),
    async 'review.handOff'({ id, to, account, isReview, isBehind, viewer }) {
      const shownTo = isBehind ? {} : { viewer };
      const opened = await handoffs[isReview ? 'askToReview' : 'continueWith'](sessions.get(id), agents.get(to), {
        shownTo,
        account,
      });
      return { id: opened.id };
    },
  };
}
