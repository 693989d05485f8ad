import type { Sent } from '@shared/answering';
import type { Hold, Tab } from '@shared/app-state';
import type { AnswerStage } from '@shared/page';
import { Check } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { mayAsk, request } from '../base/bridge';
import { act, showFailure } from '../base/failures';
import { answerInTerminal } from '../base/view';
import { Button } from '../ui/Button';
import { lookUp } from '../ui/look-up';
import { chooseRecipient } from './Recipient';

const STAGES: Record<AnswerStage, { label: string; step: number }> = {
  saved: { label: 'Saved', step: 1 },
  queued: { label: 'Queued', step: 2 },
  delivered: { label: 'Delivered', step: 3 },
};

/** The tab whose conversation has an answer: `shown` itself, or its checkout's lead. Undefined if that tab was closed. */
export function useHolder(shown: Tab, { conversation }: Partial<Sent> = {}): Tab | undefined {
  const holds = ({ conversations }: Tab): boolean => conversations.some(({ id }) => id === conversation?.id);
  return useApp(({ tabs }) => (!conversation || holds(shown) ? shown : tabs.find(holds)));
}

/** How far an answer has come; when it is stuck, why, and the way on. With `canMove`, another agent can be given it. */
export function DeliveryStage({ tab: shown, sent, canMove }: { tab: Tab; sent: Sent; canMove: boolean }): ReactElement {
  const { answer, stage, conversation = { agent: shown.agent, id: '' } } = sent;
  const holder = useHolder(shown, sent);
  const [tab, page] = [holder ?? shown, { conversation, name: answer.page }];
  const { label, step } = lookUp(STAGES, stage) ?? STAGES.saved;
  const waitsForHost: Hold = { reason: `It is on this computer, and goes when ${tab.host} is back.` };
  const wasClosed: Hold = { reason: 'The agent’s tab was closed before it fetched this.' };
  const inTab = holder || !canMove ? tab.conversations.find(({ id }) => id === conversation.id)?.hold : wasClosed;
  const own = sent.conversation ? inTab : waitsForHost;
  const hold = stage === 'delivered' ? undefined : own;
  // Still queued while the agent is idle means that it ignored the notice. Pasting it is then the way on.
  const remedy = hold ? hold.remedy : stage === 'queued' && tab.state === 'idle' ? 'paste' : undefined;
  const paste = (): void => {
    request('pages.pasteNotice', { id: tab.id, page }).then(() => answerInTerminal(tab.id), showFailure);
  };
  const handOver = (id: string): Promise<boolean> => request('pages.handOver', { id, page }).then(() => true);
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
      {canMove && sent.conversation && holder && holder.id !== shown.recipientId && (
        <span className="dim">
          for {holder.agentName}: {holder.title}
        </span>
      )}
      {hold && <span className="dim">{hold.reason}</span>}
      {remedy === 'resume' && mayAsk('pages.resumeConversation') && (
        <Button
          kind="link"
          label="Resume the conversation"
          onClick={() => act('pages.resumeConversation', { id: tab.id, conversation })}
        />
      )}
      {remedy === 'paste' && mayAsk('pages.pasteNotice') && (
        <Button kind="link" label="Paste into prompt" onClick={paste} />
      )}
      {canMove && hold && sent.conversation && mayAsk('pages.handOver') && (
        <Button kind="link" label="Send it to another agent…" onClick={() => chooseRecipient(shown, handOver)} />
      )}
    </span>
  );
}
