import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { DeliveryStage } from '../answering/DeliveryStage';
import { StateMark } from '../ui/StateMark';
import { askOn, type PanePage } from './pages-store';

/** What the agent waits for on this page, or else how far its latest answer has come. */
export function AnswerProgress({ tab, page }: { tab: Tab; page: PanePage }): ReactElement {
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

  return <DeliveryStage tab={tab} page={page} stage={stage} />;
}
