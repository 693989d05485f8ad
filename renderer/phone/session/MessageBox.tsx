import type { Tab } from '@shared/app-state';
import { isLive } from '@shared/session';
import { type ReactElement, useEffect } from 'react';
import { request } from '../../base/bridge';
import { showFailure } from '../../base/failures';
import { useIsReachable } from '../../base/reachable';
import { Composer } from '../../composer/Composer';
import { loadComposer, sendDraft, useComposer } from '../../composer/composer-store';
import { Button } from '../../ui/Button';
import { useAttempt } from '../../ui/use-attempt';
import { useHasStood } from '../../ui/use-steady';

/** The window's message box, with one button for what can be done now. */
export function MessageBox({ tab }: { tab: Tab }): ReactElement {
  const { id, state, hasTurns, reachable } = tab;
  const { draft, isSending } = useComposer(id);
  const { attempt, isBusy } = useAttempt();
  useEffect(() => void loadComposer(id).catch(showFailure), [id]);
  const hasMessage = draft.text.trim() !== '' || draft.images.length > 0;
  const action = !isLive(state) ? 'resume' : hasTurns && state === 'working' && !hasMessage ? 'stop' : 'send';
  // Stop takes the place of Send, and must not take a second tap that was meant for that.
  const hasStood = useHasStood(action, true);
  const isFree = useIsReachable() && reachable && !isBusy && !isSending;
  const ask = (name: 'sessions.restart' | 'sessions.interrupt') => (): void =>
    attempt(() => request(name, { id }).catch(showFailure));
  return (
    <Composer tab={tab}>
      {action === 'resume' && <Button label="Resume" disabled={!isFree} onClick={ask('sessions.restart')} />}
      {action === 'stop' && <Button label="Stop" disabled={!isFree || !hasStood} onClick={ask('sessions.interrupt')} />}
      {action === 'send' && (
        <Button kind="primary" label="Send" disabled={!isFree || !hasMessage} onClick={() => void sendDraft(id)} />
      )}
    </Composer>
  );
}
