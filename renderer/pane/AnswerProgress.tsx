import type { Tab } from '@shared/app-state';
import type { AnswerStage } from '@shared/page';
import { Check } from 'lucide-react';
import type { ReactElement } from 'react';
import { request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { act, showFailure } from '../base/failures';
import { lookUp } from '../ui/look-up';
import { StateMark } from '../ui/StateMark';
import { askOn, type PanePage } from './pages-store';

const STAGES: Record<AnswerStage, { label: string; step: number }> = {
  saved: { label: 'Saved', step: 1 },
  queued: { label: 'Queued', step: 2 },
  delivered: { label: 'Delivered', step: 3 },
};

/** How far the page's latest answer has come; when it is stuck, why, and the way on. */
export function AnswerProgress({ tab, page }: { tab: Tab; page: PanePage }): ReactElement {
  const { conversation, name } = page;
  const stage = page.answers.at(-1)?.stage;
  const ask = askOn(tab, page);
  if (ask && (!stage || stage === 'delivered')) {
    return (
      <span className="row grow">
        <StateMark state="needs-you" />
        {tab.agentName} is waiting for your {ask.kind === 'plan' ? 'approval' : 'answer'}
      </span>
    );
  }
  if (!stage || (stage === 'delivered' && page.awaitsAnswer)) {
    if (!page.awaitsAnswer && !tab.awaitsAnswer) return <span className="grow" />;
    return (
      <span className="row grow">
        <StateMark state="needs-you" />
        {tab.agentName} {tab.awaitsAnswer ? 'is waiting for' : 'asks for'} an answer
      </span>
    );
  }

  const { label, step } = lookUp(STAGES, stage) ?? STAGES.saved;
  const hold = stage === 'delivered' ? undefined : tab.conversations.find(({ id }) => id === conversation.id)?.hold;
  // Still queued while the agent is idle means that it ignored the notice. Pasting it is then the way on.
  const remedy = hold ? hold.remedy : stage === 'queued' && tab.state === 'idle' ? 'paste' : undefined;
  const paste = (): void => {
    request('pages.pasteNotice', { id: tab.id, page: { conversation, name } }).then(
      () => runCommand('focus-terminal'),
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
