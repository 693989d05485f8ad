import type { Tab } from '@shared/app-state';
import type { CheckView } from '@shared/check';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { AnswerBar } from '../answering/AnswerBar';
import { AnswerController } from '../answering/answer-controller';
import { sendFrom } from '../answering/Recipient';
import { showFailure } from '../base/failures';
import { Button } from '../ui/Button';
import { closeDialog } from '../ui/Dialog';

/** Sends a failure with the user's own words. */
export function FailureBar({ tab, check }: { tab: Tab; check: CheckView }): ReactElement {
  const { checkout } = tab;
  const [controller] = useState(() => new AnswerController({ kind: 'check', checkout }, {}));
  const isIdle = useStore(controller.store, ({ isLoaded, isSending }) => isLoaded && !isSending);
  const reply = useRef<HTMLTextAreaElement>(null);
  useEffect(() => controller.connect(), [controller]);
  const send = async (to: string): Promise<boolean> => {
    const isTaken = await controller.send(() => ({ kind: 'check', checkout, to, checkId: check.id }));
    if (isTaken) closeDialog();
    // Choosing who gets it has taken this dialog's place.
    else if (!reply.current) showFailure(controller.state.refusal);
    return isTaken;
  };
  const onSend = (): void => sendFrom(tab, send);
  return (
    <div className="failure-bar">
      <AnswerBar
        tab={tab}
        controller={controller}
        placeholder="Anything to say about it?"
        replyRef={reply}
        isReady
        hasMore
        replacesSend
        buttons={<Button kind="primary" label="Send failures" disabled={!isIdle} onClick={onSend} />}
        onSend={onSend}
      />
    </div>
  );
}
