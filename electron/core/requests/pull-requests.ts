import type { Parts } from '../parts';
import type { HandlersOf } from './handlers';

export function pullRequestHandlers({ pullRequests: { steps, failures } }: Parts): HandlersOf<'pullRequests'> {
  return {
    'pullRequests.offer': ({ dir, base }) => steps.offer(dir, base),
    'pullRequests.refresh': ({ dir }) => steps.refresh(dir),
    'pullRequests.open': ({ dir, ...order }) => steps.open(dir, order),
    'pullRequests.push': ({ dir, ...order }) => steps.push(dir, order),
    'pullRequests.takeCommits': ({ dir, ...order }) => steps.takeCommits(dir, order),
    'pullRequests.markReady': ({ dir, ...order }) => steps.markReady(dir, order),
    'pullRequests.merge': ({ dir, ...order }) => steps.merge(dir, order),
    'pullRequests.sendFailures': ({ dir, checks }) => failures.send(dir, checks),
  };
}
