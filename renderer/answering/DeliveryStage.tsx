import type { Tab } from '@shared/app-state';
import type { AnswerStage, PageRef } from '@shared/page';
import { Check } from 'lucide-react';
import type { ReactElement } from 'react';
import { request } from '../base/bridge';
import { act, showFailure } from '../base/failures';
import { answerInTerminal } from '../base/view';
import { lookUp } from '../ui/look-up';

const STAGES: Record<AnswerStage, { label: string; step: number }> = {
  saved: { label: 'Saved', step: 1 },
  queued: { label: 'Queued', step: 2 },
  delivered: { label: 'Delivered', step: 3 },
};

/** How far an answer has come; when it is stuck, why, and the way on. */
export function DeliveryStage({ tab, page, stage }: { tab: Tab; page: PageRef; stage: AnswerStage }): ReactElement {
  const { conversation, name } = page;
  const { label, step } = lookUp(STAGES, stage) ?? STAGES.saved;
  const hold = stage === 'delivered' ? undefined : tab.conversations.find(({ id }) => id === conversation.id)?.hold;
  // Still queued while the agent is idle means that it ignored the notice. Pasting it is then the way on.
  const remedy = hold ? hold.remedy : stage === 'queued' && tab.state === 'idle' ? 'paste' : undefined;
  const paste = (): void => {
    request('pages.pasteNotice', { id: tab.id, page: { conversation, name } }).then(
      () => answerInTerminal(tab.id),
      showFailure,
    );
  };
  return (
    <span className="progress grow" role="status">
      <span className="row">
        {stage === 'delivered' ? (
          <Check size={13} className="ok" aria-hidden />
        ) : (
          <span className="steps" data-step={step} aria-hidden />
        )}
        {label}
      </span>
      {hold && <span className="dim">{hold.reason}</span>}
      {remedy === 'resume' && (
        <button
          type="button"
          className="link"
          onClick={() => act('pages.resumeConversation', { id: tab.id, conversation })}
        >
          Resume the conversation
        </button>
      )}
      {remedy === 'paste' && (
        <button type="button" className="link" onClick={paste}>
          Paste into prompt
        </button>
      )}
    </span>
  );
}
