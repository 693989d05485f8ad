import './asks.css';
import type { Tab } from '@shared/app-state';
import type { OpenAsk } from '@shared/ask';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { isPhone, request } from '../base/bridge';
import { selectPage } from '../base/page-selection';
import { useIsReachable } from '../base/reachable';
import { answerInTerminal, showPane } from '../base/view';
import { Button } from '../ui/Button';
import { inPlainSight } from '../ui/plain-sight';
import { StateMark } from '../ui/StateMark';
import { useLoaded } from '../ui/use-loaded';
import { AskDetails } from './AskDetails';
import { Decision } from './Decision';
import { QuestionForm } from './QuestionForm';

const KINDS = {
  permission: { name: 'Permission', wants: 'asks for permission' },
  question: { name: 'Question', wants: 'has a question' },
  plan: { name: 'Plan', wants: 'has a plan' },
};
/** An edit is shown against its file, which may change while the card is open. */
const LOOK_MS = isPhone ? 10_000 : 2000;

interface Props {
  tab: Tab;
  ask: OpenAsk;
}

function Frame({ tab, ask, heading, children }: Props & { heading?: string; children: ReactNode }): ReactElement {
  const { name, wants } = KINDS[ask.kind];
  return (
    <section className="ask" aria-label={name} tabIndex={-1}>
      <h3 className="row">
        <StateMark state="needs-you" />
        <span className="grow">
          {heading ? inPlainSight(heading) : `${tab.agentName} ${wants}`}
          {heading && (
            <span className="dim">
              {' '}
              · {tab.agentName} {wants}
            </span>
          )}
        </span>
        {tab.asks.length > 1 && <span className="dim">{`${tab.asks.indexOf(ask) + 1} of ${tab.asks.length}`}</span>}
      </h3>
      {children}
      {!ask.answerable && (
        <Button
          label={isPhone ? 'Answer on its screen' : 'Answer in the terminal'}
          onClick={() => answerInTerminal(tab.id)}
        />
      )}
    </section>
  );
}

function DetailsCard({ tab, ask }: Props): ReactElement {
  const [looks, setLooks] = useState(0);
  // The request fails for an ask that has just closed, whose card is about to go, and on a phone with no link.
  const { value, failure } = useLoaded(
    () => request('asks.details', { id: tab.id, askId: ask.id }),
    [ask.answerable, looks],
  );
  const isReachable = useIsReachable();
  useEffect(() => {
    if (isPhone && isReachable && failure) setLooks((count) => count + 1);
  }, [isReachable, failure]);
  const hasDiff = value?.details.some(({ style }) => style === 'diff');
  useEffect(() => {
    const timer = hasDiff ? setInterval(() => setLooks((count) => count + 1), LOOK_MS) : undefined;
    return () => clearInterval(timer);
  }, [hasDiff]);
  // A phone may wait long for the details, and knows the title meanwhile.
  const hasOnlyTitle = value ? value.details.length === 0 : isPhone;
  const details = hasOnlyTitle ? [{ text: ask.title, style: 'code' } as const] : value?.details;
  return (
    <Frame tab={tab} ask={ask} heading={value?.heading}>
      {details && <AskDetails details={details} />}
      {value && ask.answerable && <Decision tab={tab} ask={ask} shown={value} />}
    </Frame>
  );
}

/** For the inbox and the checkout's views, where an ask's page is not on show. */
function PageCard({ tab, ask }: Props): ReactElement {
  const { questions, shownAs } = ask;
  const read = (): void => {
    if (shownAs) selectPage(tab.id, shownAs.page);
    showPane(tab.id);
  };
  return (
    <Frame tab={tab} ask={ask}>
      {questions && shownAs && ask.answerable ? (
        <QuestionForm ask={{ ...ask, questions, shownAs }} />
      ) : (
        <p className="row">
          <span className="grow">{inPlainSight(ask.title)}</span>
          <Button label={`Read the ${ask.kind}`} onClick={read} />
        </p>
      )}
    </Frame>
  );
}

/** A card for each of a tab's asks. Recto draws them, outside any frame. The pane leaves out those that it shows as pages. */
export function AskCards({ tab, isInPane }: { tab: Tab; isInPane?: boolean }): ReactElement | null {
  const asks = tab.asks.filter(({ shownAs }) => !isInPane || !shownAs);
  if (asks.length === 0) return null;
  return (
    <div className="asks">
      {asks.map((ask) => {
        const Card = ask.shownAs ? PageCard : DetailsCard;
        return <Card key={`${tab.id} ${ask.id}`} tab={tab} ask={ask} />;
      })}
    </div>
  );
}
