import type { Tab } from '@shared/app-state';
import { Info } from 'lucide-react';
import type { ReactElement } from 'react';
import { runCommand } from '../base/commands';
import { act } from '../base/failures';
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

/** A line of the strip for a usage limit, or for what Recto cannot do in this session. */
export function SessionNote({
  tab: { id, agentName, limit, unavailable },
  now,
}: {
  tab: Tab;
  now: number;
}): ReactElement | null {
  if (limit) {
    const isScheduled = limit.continuation === 'scheduled';
    const resetsAt = Date.parse(limit.resetsAt ?? '');
    return (
      <p className="session-note">
        <span className="warn">{resetText(limit.resetsAt, now)} </span>
        {limit.continuation !== 'offered' && (
          <span className="dim">
            {agentName} will continue {isScheduled ? 'then' : 'by itself'}.{' '}
          </span>
        )}
        {limit.continuation !== 'by-itself' && !Number.isNaN(resetsAt) && (
          <button
            type="button"
            className="link"
            onClick={() => act('sessions.continueAfterLimit', { id, isWanted: !isScheduled })}
          >
            {isScheduled ? 'Cancel' : resetsAt <= now ? 'Continue now' : 'Continue then'}
          </button>
        )}{' '}
        <button type="button" className="link" onClick={() => runCommand('continue-with')}>
          Continue with another agent…
        </button>
      </p>
    );
  }
  if (!unavailable) return null;
  return (
    <p className="session-note row dim">
      <Info size={12} aria-hidden />
      {unavailable}
    </p>
  );
}
