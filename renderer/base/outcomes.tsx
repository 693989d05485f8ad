// How a checkout's check and pull request read, wherever they are shown.
import type { AppState } from '@shared/app-state';
import { type CheckView, checkWords } from '@shared/check';
import { type PullRequestView, pullRequestWords } from '@shared/pull-request';
import type { TaskView } from '@shared/task';
import type { ReactElement } from 'react';
import { Button } from '../ui/Button';
import { formatTime } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import { taskAt, useApp } from './app-store';
import { runCommand } from './commands';

const LOOKS: Record<CheckView['state'], { sign: string; tone: string }> = {
  queued: { sign: '◌', tone: 'dim' },
  running: { sign: '◌', tone: 'dim' },
  passed: { sign: '✓', tone: 'ok' },
  failed: { sign: '✕', tone: 'bad' },
  'timed-out': { sign: '!', tone: 'caution' },
  'not-started': { sign: '!', tone: 'caution' },
};

/** `dir` is the top of any checkout. */
export function outcomesAt(state: AppState, dir: string): Pick<TaskView, 'check' | 'pullRequest'> {
  return taskAt(state, dir) ?? state.tabs.find(({ checkout }) => checkout === dir) ?? {};
}

/** Where there is room for one character. A stale result has none. */
export function CheckSign({ check }: { check: CheckView }): ReactElement | null {
  const { sign, tone } = LOOKS[check.state];
  if (check.isStale) return null;
  return (
    <span className={tone} role="img" aria-label={checkWords(check)} title={checkWords(check)}>
      {sign}
    </span>
  );
}

export function CheckWords({ check }: { check: CheckView }): ReactElement {
  const { state, isStale, command, headline } = check;
  const { sign, tone } = LOOKS[state];
  const title = inPlainSight([command, !isStale && headline].filter(Boolean).join(': '));
  return (
    <span className={isStale ? 'dim' : state === 'passed' ? '' : tone} title={title}>
      {!isStale && (
        <span className={tone} aria-hidden>
          {sign}{' '}
        </span>
      )}
      {checkWords(check)}
    </span>
  );
}

/** It leads to the log, and to running the check. */
export function CheckButton({ dir }: { dir: string }): ReactElement {
  const check = useApp((state) => outcomesAt(state, dir).check);
  const show = (): void => runCommand('check', dir);
  if (!check) return <Button label="Check…" onClick={show} />;
  return (
    <button type="button" className="button" onClick={show}>
      <CheckWords check={check} />
    </button>
  );
}

export function PullRequestWords({ pullRequest }: { pullRequest: PullRequestView }): ReactElement {
  const { number, title, state, checks, trouble, lookedAt } = pullRequest;
  const age = trouble && `as of ${formatTime(Date.parse(lookedAt))}`;
  return (
    <span title={[inPlainSight(title), trouble].filter(Boolean).join('\n')}>
      <span className="pull-request-number">#{number}</span>{' '}
      <span className={state === 'open' && checks.state === 'failed' ? 'bad' : ''}>
        {pullRequestWords(pullRequest)}
      </span>
      {age && `, ${age}`}
    </span>
  );
}
