import type { ReactElement } from 'react';

export type Level = 'ok' | 'low' | 'urgent';

export function levelOfQuota(leftPercent: number): Level {
  return leftPercent <= 20 ? 'urgent' : leftPercent <= 50 ? 'low' : 'ok';
}

export function Meter({ percent, level }: { percent: number; level: Level }): ReactElement {
  return (
    <span className={`meter ${level}`} aria-hidden>
      <i style={{ width: `${Math.max(0, Math.min(100, percent))}%` }} />
    </span>
  );
}
