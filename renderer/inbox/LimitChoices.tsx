import type { InboxItem } from '@shared/app-state';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { ContinueOn } from '../base/account-controls';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { Button } from '../ui/Button';
import { formatDuration } from '../ui/format';

/** What can be done for all the sessions that one limit has stopped. */
export function LimitChoices({ item: { key, limited = [] }, now }: { item: InboxItem; now: number }): ReactElement {
  const tabs = useApp(useShallow((state) => state.tabs.filter(({ id }) => limited.includes(id))));
  const resetsAt = tabs
    .flatMap(({ limit }) => limit?.resetsAt ?? [])
    .sort()
    .at(-1);
  const canWait = tabs.every(({ limit }) => limit?.resetsAt || limit?.continuation === 'by-itself');
  const wait = async (): Promise<void> => {
    for (const { id, limit } of tabs)
      if (limit?.continuation === 'offered') await request('sessions.continueAfterLimit', { id, isWanted: true });
    await request('inbox.dismiss', { key });
  };
  const waitMs = Date.parse(resetsAt ?? '') - now;
  return (
    <div className="row limit-choices">
      {canWait && (
        <Button
          label={waitMs <= 0 ? 'Continue now' : 'Wait for the reset'}
          title="Each goes on by itself when the limit has reset"
          onClick={() => void wait().catch(showFailure)}
        />
      )}
      <ContinueOn tabs={tabs} />
      <span className="dim">
        {waitMs > 0 ? `Resets in ${formatDuration(waitMs)}` : !resetsAt && 'No reset time was given'}
      </span>
    </div>
  );
}
