import type { SessionState } from '@shared/session';
import type { ReactElement } from 'react';

export const STATE_LABELS: Record<SessionState, string> = {
  starting: 'Starting',
  working: 'Working',
  'needs-you': 'Needs you',
  idle: 'Idle',
  error: 'Error',
  exited: 'Exited',
  suspended: 'Suspended',
};

/** Each state has a shape as well as a colour. None moves: an animation would keep the CPU awake. */
const SHAPES: Record<SessionState, ReactElement> = {
  starting: <circle cx="5" cy="5" r="3.5" fill="none" stroke="var(--dim)" strokeWidth="1.5" strokeDasharray="2 1.66" />,
  working: <path d="M1.5 1 9 5 1.5 9z" fill="var(--work)" />,
  'needs-you': <path d="M5 0 10 5 5 10 0 5z" fill="var(--accent)" />,
  idle: <circle cx="5" cy="5" r="3.5" fill="var(--ok)" />,
  error: <path d="m1.5 1.5 7 7m0-7-7 7" stroke="var(--bad)" strokeWidth="2" />,
  exited: <path d="M1.5 1.5h7v7h-7z" fill="var(--dim)" />,
  suspended: <path d="M1.5 1.5h2.5v7H1.5zM6 1.5h2.5v7H6z" fill="var(--dim)" />,
};

export function StateMark({ state }: { state: SessionState }): ReactElement {
  return (
    <svg width="10" height="10" viewBox="0 0 10 10" role="img" aria-label={STATE_LABELS[state]}>
      {SHAPES[state]}
    </svg>
  );
}
