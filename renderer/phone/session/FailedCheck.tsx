import type { Tab } from '@shared/app-state';
import { hasFailed } from '@shared/check';
import type { ReactElement } from 'react';
import { showFailure } from '../../base/failures';
import { CheckWords } from '../../base/outcomes';
import { useIsReachable } from '../../base/reachable';
import { sendShownFailures } from '../../checks/sending';
import { Button } from '../../ui/Button';
import { inPlainSight } from '../../ui/plain-sight';
import { useAttempt } from '../../ui/use-attempt';

export function FailedCheck({ tab: { check, checkout } }: { tab: Tab }): ReactElement | null {
  const { attempt, isBusy } = useAttempt();
  const isReachable = useIsReachable();
  if (!check || !hasFailed(check)) return null;
  return (
    <section className="failed-check row" aria-label="Check">
      <p className="grow">
        <CheckWords check={check} />
        <code className="dim selectable">{inPlainSight(check.headline ?? check.command)}</code>
      </p>
      {check.isSent ? (
        <span className="dim">Sent to the agent</span>
      ) : (
        <Button
          label="Send failures"
          disabled={isBusy || !isReachable}
          onClick={() => attempt(() => sendShownFailures(checkout).catch(showFailure))}
        />
      )}
    </section>
  );
}
