import { describeSpan, type RunSummary } from '@shared/run';
import { type ReactElement, useEffect, useState } from 'react';

/** Counts down to the end of the run's time, or of its wrap-up's. */
export function TimeLeft({ run: { endsAt, phase, options } }: { run: RunSummary }): ReactElement | null {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  if (!endsAt) return null;
  const limitMs = phase === 'wrapping-up' ? options.wrapUpMs : options.timeLimitMs;
  const leftMs = Math.min(limitMs, Math.max(0, Date.parse(endsAt) - now));
  return (
    <span className="dim" role="timer">
      {describeSpan(leftMs)} left of {describeSpan(limitMs)}
    </span>
  );
}
