import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { outcomesAt } from '../base/outcomes';

/** Of the failed checks that are on show now. */
export function sendForgeFailures(dir: string): void {
  const failed = outcomesAt(useApp.getState(), dir).pullRequest?.checks.failed ?? [];
  if (failed.length > 0) act('pullRequests.sendFailures', { dir, checks: failed.map(({ id }) => id) });
}
