import type { Tab } from '@shared/app-state';
import type { CheckView } from '@shared/check';
import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { AnswerBar } from '../answering/AnswerBar';
import { useDialogAnswer } from '../answering/use-dialog-answer';
import { Button } from '../ui/Button';

/** Sends a failure with the user's own words. */
export function FailureBar({ tab, check }: { tab: Tab; check: CheckView }): ReactElement {
  const target = { kind: 'check', checkout: tab.checkout } as const;
  const answer = useDialogAnswer(tab, target, (to) => ({ ...target, to, checkId: check.id }));
  const isIdle = useStore(answer.controller.store, ({ isLoaded, isSending }) => isLoaded && !isSending);
  return (
    <div className="failure-bar">
      <AnswerBar
        {...answer}
        tab={tab}
        placeholder="Anything to say about it?"
        isReady
        hasMore
        replacesSend
        buttons={<Button kind="primary" label="Send failures" disabled={!isIdle} onClick={answer.onSend} />}
      />
    </div>
  );
}
