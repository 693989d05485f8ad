// Words that were on their way when the app was closed are still in their box. They must leave it if they did arrive.
import type { RequestInput, RequestOutput } from '@shared/contract';
import { showFailure } from '../base/failures';
import { describeUnsent } from '../base/reachable';
import { setUnsent } from '../base/unsent';
import { followSending, loadComposer } from '../composer/composer-store';
import { clearStarted } from '../new-task/task-draft';
import { link } from './link/connection';
import type { SentAct } from './link/link';
import { noteEnded } from './link/under-way';
import { useStart } from './new-task/start-state';

async function replyTo<T>(act: SentAct): Promise<T> {
  const outcome = await link.outcomeOf(act);
  noteEnded(act);
  if ('error' in outcome) throw new Error(outcome.error);
  return outcome.value as T;
}

async function takeUpMessage(act: SentAct): Promise<void> {
  const { id, draft } = act.call.input as RequestInput<'composer.send'>;
  await loadComposer(id);
  await followSending(id, draft, replyTo(act));
}

async function takeUpReply(act: SentAct): Promise<void> {
  const [sending] = await replyTo<RequestOutput<'composer.sendToEach'>>(act);
  if (!sending || sending.outcome === 'refused') throw new Error(sending?.obstacle);
  setUnsent(`reply ${sending.id}`, '');
}

async function takeUpStart(act: SentAct): Promise<void> {
  const { prompt, images = [] } = act.call.input as RequestInput<'newTask.start'>;
  useStart.setState({ isUnderWay: true });
  const made = await replyTo<RequestOutput<'newTask.start'>>(act).finally(() =>
    useStart.setState({ isUnderWay: false }),
  );
  if (made.outcome === 'not-fetched') throw new Error(made.problem);
  if (made.outcome === 'started') clearStarted({ prompt, images });
}

export function takeUp(act: SentAct): void {
  const { name } = act.call;
  const follow = name === 'newTask.start' ? takeUpStart : name === 'composer.sendToEach' ? takeUpReply : takeUpMessage;
  follow(act).catch((error: unknown) => showFailure(describeUnsent(error)));
}
