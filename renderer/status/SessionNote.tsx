import { USUAL_ACCOUNT } from '@shared/accounts';
import type { Tab } from '@shared/app-state';
import { Info } from 'lucide-react';
import type { ReactElement } from 'react';
import { ContinueOn } from '../base/account-controls';
import { runCommand } from '../base/commands';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { inform } from '../ui/Dialog';
import { formatDuration } from '../ui/format';

function resetText(resetsAt: string | undefined, now: number): string {
  const reset = new Date(resetsAt ?? '');
  const waitMs = reset.getTime() - now;
  if (Number.isNaN(waitMs)) return 'Usage limit reached.';
  if (waitMs <= 0) return 'The usage limit has reset.';
  const time = reset.toLocaleString(undefined, {
    weekday: waitMs > 43_200_000 ? 'short' : undefined,
    hour: 'numeric',
    minute: '2-digit',
  });
  return `Usage limit reached. It resets at ${time}, in ${formatDuration(waitMs)}.`;
}

/** The strip's note of a usage limit, or for what Recto cannot do in this session. */
export function SessionNote({ tab, now }: { tab: Tab; now: number }): ReactElement | null {
  const { id, agentName, account, limit, unavailable, wasRefused } = tab;
  if (wasRefused)
    return (
      <p className="session-note limit row">
        <span className="clip warn" title={tab.detail}>
          {agentName} did not go on with this conversation on {account ?? USUAL_ACCOUNT}.{' '}
        </span>
        <Button kind="link" label="Hand off…" onClick={() => runCommand('continue-with')} />{' '}
        <ContinueOn tabs={[tab]} kind="link" />
      </p>
    );
  if (limit) {
    const isScheduled = limit.continuation === 'scheduled';
    const resetsAt = Date.parse(limit.resetsAt ?? '');
    return (
      <p className="session-note limit row">
        <span className="clip warn" title={resetText(limit.resetsAt, now)}>
          {resetText(limit.resetsAt, now)}{' '}
        </span>
        {limit.continuation !== 'offered' && (
          <span className="clip dim">
            {agentName} will continue {isScheduled ? 'then' : 'by itself'}.{' '}
          </span>
        )}
        {limit.continuation !== 'by-itself' && !Number.isNaN(resetsAt) && (
          <Button
            kind="link"
            label={isScheduled ? 'Cancel' : resetsAt <= now ? 'Continue now' : 'Continue then'}
            onClick={() => act('sessions.continueAfterLimit', { id, isWanted: !isScheduled })}
          />
        )}{' '}
        <ContinueOn tabs={[tab]} kind="link" />{' '}
        <Button
          kind="link"
          label="Another agent…"
          aria-label="Continue with another agent…"
          onClick={() => runCommand('continue-with')}
        />
      </p>
    );
  }
  if (!unavailable) return null;
  return (
    <button
      type="button"
      className="session-note row dim"
      title={unavailable}
      onClick={() => inform('In this session', unavailable)}
    >
      <Info size={12} aria-hidden />
      <span className="clip">{unavailable}</span>
    </button>
  );
}
