import type { Sent } from '@shared/answering';
import type { Hold, Tab } from '@shared/app-state';
import type { AnswerStage } from '@shared/page';
import { Check } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act, showFailure } from '../base/failures';
import { answerInTerminal } from '../base/view';
import { Button } from '../ui/Button';
import { lookUp } from '../ui/look-up';

const STAGES: Record<AnswerStage, { label: string; step: number }> = {
  saved: { label: 'Saved', step: 1 },
  queued: { label: 'Queued', step: 2 },
  delivered: { label: 'Delivered', step: 3 },
};

/** The tab whose conversation has an answer. That is `shown` itself, unless the answer went to a checkout's lead. */
export function useHolder(shown: Tab, sent: Sent | undefined): Tab {
  const holds = ({ conversations }: Tab): boolean => conversations.some(({ id }) => id === sent?.conversation?.id);
  return useApp(({ tabs }) => (holds(shown) ? undefined : tabs.find(holds))) ?? shown;
}

/** How far an answer has come; when it is stuck, why, and the way on. */
export function DeliveryStage({ tab: shown, sent }: { tab: Tab; sent: Sent }): ReactElement {
  const { answer, stage, conversation = { agent: shown.agent, id: '' } } = sent;
  const tab = useHolder(shown, sent);
  const { label, step } = lookUp(STAGES, stage) ?? STAGES.saved;
  const waitsForHost: Hold = { reason: `It is on this computer, and goes when ${tab.host} is back.` };
  const own = sent.conversation ? tab.conversations.find(({ id }) => id === conversation.id)?.hold : waitsForHost;
  const hold = stage === 'delivered' ? undefined : own;
  // Still queued while the agent is idle means that it ignored the notice. Pasting it is then the way on.
  const remedy = hold ? hold.remedy : stage === 'queued' && tab.state === 'idle' ? 'paste' : undefined;
  const paste = (): void => {
    request('pages.pasteNotice', { id: tab.id, page: { conversation, name: answer.page } }).then(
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
        <Button
          kind="link"
          label="Resume the conversation"
          onClick={() => act('pages.resumeConversation', { id: tab.id, conversation })}
        />
      )}
      {remedy === 'paste' && <Button kind="link" label="Paste into prompt" onClick={paste} />}
    </span>
  );
}
