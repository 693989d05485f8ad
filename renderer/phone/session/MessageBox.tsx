import type { Tab } from '@shared/app-state';
import { isLive } from '@shared/session';
import { type ReactElement, useEffect, useState } from 'react';
import { request } from '../../base/bridge';
import { showFailure } from '../../base/failures';
import { useIsReachable } from '../../base/reachable';
import { Composer } from '../../composer/Composer';
import { loadComposer, sendDraft, useComposer } from '../../composer/composer-store';
import { Button } from '../../ui/Button';
import { previewOf } from '../../ui/text-size';
import { useAttempt } from '../../ui/use-attempt';

/** The window's message box, with a button to send, or to resume the session. */
export function MessageBox({ tab }: { tab: Tab }): ReactElement {
  const { id, state, since, reachable, agentName } = tab;
  const { draft, isSending } = useComposer(id);
  const { attempt, isBusy } = useAttempt();
  // The Timeline has such a message only once the agent has taken it up.
  const [inTurn, setInTurn] = useState<{ text: string; since: Tab['since'] }>();
  useEffect(() => void loadComposer(id).catch(showFailure), [id]);
  const hasMessage = draft.text.trim() !== '' || draft.images.length > 0;
  const isFree = useIsReachable() && reachable && !isBusy && !isSending;
  const send = async (): Promise<void> => {
    if ((await sendDraft(id)) && state === 'working') setInTurn({ text: draft.text, since });
  };
  const resume = (): void => attempt(() => request('sessions.restart', { id }).catch(showFailure));
  return (
    <>
      {inTurn?.since === since && state === 'working' && (
        <p className="trouble clip" role="status">
          Sent to {agentName} in mid-turn: {previewOf(inTurn.text)}
        </p>
      )}
      <Composer tab={tab}>
        {isLive(state) ? (
          <Button
            kind="primary"
            label={isSending ? 'Sending…' : 'Send'}
            disabled={!isFree || !hasMessage}
            onClick={() => void send()}
          />
        ) : (
          <Button label="Resume" disabled={!isFree} onClick={resume} />
        )}
      </Composer>
    </>
  );
}
