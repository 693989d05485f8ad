import type { AgentRegistry } from '../../agents/registry';
import { listBranches } from '../../git/base';
import { hunksOf, readBlob } from '../../git/tree-diff';
import type { ReviewParts } from '../review/review-parts';
import type { Sessions } from '../sessions/sessions';
import type { HandlersOf } from './handlers';

export function reviewHandlers(
  { changes, rounds, reverts, handoffs }: ReviewParts,
  sessions: Pick<Sessions, 'get'>,
  agents: Pick<AgentRegistry, 'get'>,
): HandlersOf<'review'> {
  const checkoutOf = (id: string): ReturnType<typeof changes.checkoutOf> => changes.checkoutOf(sessions.get(id));
  return {
    'review.list': ({ id, since }) => changes.list(sessions.get(id), { since }),
    'review.read': ({ id, ...question }) => changes.read(sessions.get(id), question),
    'review.blob': async ({ id, blob, path }) => readBlob(await checkoutOf(id), path ? `${blob}:${path}` : blob),
    'review.hunks': async ({ id, ignoresWhitespace, ...file }) =>
      hunksOf(await checkoutOf(id), file, { ignoresWhitespace }),
    'review.branches': async ({ id }) => listBranches(await checkoutOf(id)),
    'review.setBase': ({ id, name }) => changes.setBase(sessions.get(id), name),
    'review.markViewed': ({ id, key, isViewed }) => changes.markViewed(sessions.get(id), key, isViewed),
    'review.draft': ({ id }) => rounds.draftOf(sessions.get(id)),
    'review.saveDraft': ({ id, draft }) => rounds.saveDraft(sessions.get(id), draft),
    'review.readImage': ({ id, path }) => rounds.readImage(sessions.get(id), path),
    'review.send': ({ id, tree, draft }) => rounds.send(sessions.get(id), tree, draft),
    'review.resolve': ({ id, threadId, isResolved }) => rounds.resolve(sessions.get(id), threadId, isResolved),
    'review.dropFinding': ({ id, findingId }) => rounds.dropFinding(sessions.get(id), findingId),
    'review.revert': ({ id, ...reverting }) => reverts.revert(sessions.get(id), reverting),
    'review.undoRevert': ({ id }) => reverts.undo(sessions.get(id)),
    'review.forgetReverts': ({ id }) => reverts.forget(sessions.get(id)),
    async 'review.handOff'({ id, to, isReview, isBehind }) {
      const [session, agent] = [sessions.get(id), agents.get(to)];
      const opened = await (isReview
        ? handoffs.askToReview(session, agent, isBehind)
        : handoffs.continueWith(session, agent));
      return { id: opened.id };
    },
  };
}
