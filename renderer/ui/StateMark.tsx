import type { SessionState, SessionView } from '@shared/session';
import type { Stage } from '@shared/task';
import { STAGE_NAMES } from '@shared/task-steps';
import type { ReactElement } from 'react';
import { lookUp } from './look-up';

export type Mark = SessionState | 'unreachable' | 'paused';

const LABELS: Record<Mark, string> = {
  starting: 'Starting',
  working: 'Working',
  'needs-you': 'Needs you',
  idle: 'Idle',
  error: 'Error',
  exited: 'Exited',
  suspended: 'Suspended',
  paused: 'Paused',
  unreachable: 'Unreachable',
};

/** Each state has a shape as well as a colour. None moves: an animation would keep the CPU awake. */
const SHAPES: Record<Mark, ReactElement> = {
  starting: <circle cx="5" cy="5" r="3.5" fill="none" stroke="var(--dim)" strokeWidth="1.5" strokeDasharray="2 1.66" />,
  working: <path d="M1.5 1 9 5 1.5 9z" fill="var(--work)" />,
  'needs-you': <path d="M5 0 10 5 5 10 0 5z" fill="var(--needs)" />,
  idle: <circle cx="5" cy="5" r="3.5" fill="var(--ok)" />,
  error: <path d="m1.5 1.5 7 7m0-7-7 7" stroke="var(--bad)" strokeWidth="2" />,
  exited: <path d="M1.5 1.5h7v7h-7z" fill="var(--dim)" />,
  suspended: <path d="M1.5 1.5h2.5v7H1.5zM6 1.5h2.5v7H6z" fill="var(--dim)" />,
  paused: <path d="M1.5 1.5h2.5v7H1.5zM6 1.5h2.5v7H6z" fill="var(--work)" />,
  unreachable: (
    <path d="M5 1a4 4 0 1 0 0 8 4 4 0 0 0 0-8M2.2 7.8l5.6-5.6" fill="none" stroke="var(--bad)" strokeWidth="1.5" />
  ),
};

/** An unreachable session's state is only the last that was heard, so it is not shown. */
export function markOf({ state, unreachable, paused }: SessionView): Mark {
  return unreachable ? 'unreachable' : paused ? 'paused' : state;
}

export function labelOf(mark: Mark): string {
  return lookUp(LABELS, mark) ?? 'Unknown';
}

const TICK = 'm1.2 5.4 2.5 2.5 5.1-5.8';

const STAGE_SHAPES: Record<Stage, ReactElement> = {
  'needs-you': SHAPES['needs-you'],
  failing: SHAPES.error,
  'to-review': SHAPES.idle,
  ready: <path d={TICK} fill="none" stroke="var(--ok)" strokeWidth="1.6" />,
  'with-reviewers': <circle cx="5" cy="5" r="3.5" fill="var(--dim)" />,
  working: SHAPES.working,
  waiting: SHAPES.starting,
  empty: <circle cx="5" cy="5" r="3.2" fill="none" stroke="var(--dim)" strokeWidth="1.2" />,
  landed: <path d={TICK} fill="none" stroke="var(--note)" strokeWidth="1.6" />,
  archived: SHAPES.exited,
};

export function StageMark({ stage }: { stage: Stage }): ReactElement {
  return (
    <svg width="10" height="10" viewBox="0 0 10 10" role="img" aria-label={lookUp(STAGE_NAMES, stage) ?? 'Unknown'}>
      {lookUp(STAGE_SHAPES, stage)}
    </svg>
  );
}

export function StateMark({ state }: { state: Mark }): ReactElement {
  return (
    <svg width="10" height="10" viewBox="0 0 10 10" role="img" aria-label={labelOf(state)}>
      {lookUp(SHAPES, state)}
    </svg>
  );
}
