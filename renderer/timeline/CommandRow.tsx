import type { TurnStep } from '@shared/timeline';
import type { ReactElement } from 'react';
import { request } from '../base/bridge';
import { Problem } from '../ui/Problem';
import { inPlainSight } from '../ui/plain-sight';
import { useLoaded } from '../ui/use-loaded';
import { useShown, useUnfolded } from './context';

const COLOURS = /\x1b\[[\d;]*m/g;

function statusOf({ outcome, exitCode }: TurnStep, isUnderWay: boolean): { words: string; tone: string } {
  if (exitCode !== undefined) return { words: `exit ${exitCode}`, tone: outcome === 'failed' ? 'bad' : 'ok' };
  if (outcome) return outcome === 'failed' ? { words: 'failed', tone: 'bad' } : { words: 'no error', tone: 'dim' };
  return { words: isUnderWay ? 'no result yet' : 'no result', tone: 'dim' };
}

function Output({ outputKey }: { outputKey: string }): ReactElement {
  const { sessionId: id, conversation } = useShown();
  const { value, failure } = useLoaded(
    () => request('timeline.output', { id, conversationId: conversation.id, outputKey }),
    [id, conversation.id, outputKey],
  );
  return failure ? <Problem text={failure} /> : <pre>{value?.replace(COLOURS, '') ?? 'Reading…'}</pre>;
}

interface Props {
  step: TurnStep;
  foldKey: string;
  isUnderWay: boolean;
}

/** It unfolds to the whole command and its output. */
export function CommandRow({ step, foldKey, isUnderWay }: Props): ReactElement {
  const [isUnfolded, toggle] = useUnfolded(foldKey);
  const { words, tone } = statusOf(step, isUnderWay);
  return (
    <>
      <button type="button" className="row turn-command" aria-expanded={isUnfolded} onClick={toggle}>
        <code className={isUnfolded ? 'grow' : 'grow clip'}>{inPlainSight(step.text)}</code>{' '}
        <span className={tone}>{words}</span>
      </button>
      {isUnfolded &&
        (step.outputKey ? <Output outputKey={step.outputKey} /> : <p className="dim">Recto has no output of it.</p>)}
    </>
  );
}
