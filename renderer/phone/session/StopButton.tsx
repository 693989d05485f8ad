import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { request } from '../../base/bridge';
import { showFailure } from '../../base/failures';
import { useIsReachable } from '../../base/reachable';
import { giveBack, loadComposer } from '../../composer/composer-store';
import { Button } from '../../ui/Button';
import { useAttempt } from '../../ui/use-attempt';

async function stop(id: string): Promise<void> {
  const [dropped] = await Promise.all([request('sessions.interrupt', { id }), loadComposer(id)]);
  if (dropped) giveBack(id, dropped);
}

/** It stands far from Send, whose second tap it would otherwise take. */
export function StopButton({ tab: { id, reachable } }: { tab: Tab }): ReactElement {
  const { attempt, isBusy } = useAttempt();
  const isFree = useIsReachable() && reachable && !isBusy;
  return <Button label="Stop" disabled={!isFree} onClick={() => attempt(() => stop(id).catch(showFailure))} />;
}
