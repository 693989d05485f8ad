import './asks.css';
import type { Tab } from '@shared/app-state';
import type { OpenAsk } from '@shared/ask';
import { LIMITS } from '@shared/limits';
import { type ReactElement, useState } from 'react';
import { create } from 'zustand';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { answerInTerminal } from '../base/view';
import { Button } from '../ui/Button';
import { inPlainSight } from '../ui/plain-sight';
import { StateMark } from '../ui/StateMark';
import { useLoaded } from '../ui/use-loaded';
import { useSteady } from '../ui/use-steady';
import { AskDetails } from './AskDetails';

const WANTS = { permission: 'asks for permission', question: 'has a question', plan: 'has a plan' };

/** The reason being typed for each tab's ask. The pane and the inbox show the same, and it outlasts both. */
const useReasons = create<ReadonlyMap<string, { askId: string; text: string }>>()(() => new Map());

function Decision({ ask }: { ask: OpenAsk }): ReactElement {
  const { id: askId, sessionId, choices } = ask;
  const typed = useReasons((all) => all.get(sessionId));
  const reason = typed?.askId === askId ? typed.text : '';
  const [isSending, setSending] = useState(false);
  const { ref, isSteady, ifSteady } = useSteady<HTMLDivElement>(askId);
  const decide = (isAllowed: boolean, choice?: string): (() => void) =>
    ifSteady(() => {
      setSending(true);
      request('asks.decide', { id: sessionId, askId, isAllowed, choice, reason })
        .catch(showFailure)
        .finally(() => setSending(false));
    });
  const isHeld = !isSteady || isSending;
  return (
    <div ref={ref} className="ask-decision">
      <div className="row">
        <input
          className="field grow"
          aria-label="Reason"
          placeholder="Reason, if you deny"
          maxLength={LIMITS.fieldCharacters}
          value={reason}
          onChange={({ target }) =>
            useReasons.setState((all) => new Map(all).set(sessionId, { askId, text: target.value }), true)
          }
          onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && reason && decide(false)()}
        />
        <Button label="Deny" disabled={isHeld} onClick={decide(false)} />
        <Button kind="primary" label="Allow" disabled={isHeld} onClick={decide(true)} />
      </div>
      {choices.map(({ id, label, effect }) => (
        <p key={id}>
          <Button kind="link" label={inPlainSight(label)} disabled={isHeld} onClick={decide(true, id)} />
          {effect && <span className="dim"> {inPlainSight(effect)}</span>}
        </p>
      ))}
    </div>
  );
}

function Card({ ask, heading }: { ask: OpenAsk; heading?: string }): ReactElement {
  const { id: askId, sessionId } = ask;
  // The request fails only for an ask that has just closed, whose card is about to go.
  const { value: details } = useLoaded(
    () => request('asks.details', { id: sessionId, askId }),
    [askId, ask.answerable],
  );
  return (
    <section className="ask" aria-label={ask.kind === 'permission' ? 'Permission' : 'Ask'}>
      {heading && (
        <h3 className="row">
          <StateMark state="needs-you" />
          {heading}
        </h3>
      )}
      {details && <AskDetails details={details.length > 0 ? details : [{ text: ask.title, style: 'code' }]} />}
      {details && ask.answerable && <Decision ask={ask} />}
      {!ask.answerable && <Button label="Answer in the terminal" onClick={() => answerInTerminal(sessionId)} />}
    </section>
  );
}

/** A tab's first ask that is not shown as a page. Recto draws it, outside any frame. */
export function AskCard({ tab, hasHeading }: { tab: Tab; hasHeading?: boolean }): ReactElement | null {
  const [ask, ...more] = tab.asks.filter(({ shownAs }) => !shownAs);
  if (!ask) return null;
  const heading = `${tab.agentName} ${WANTS[ask.kind]}${more.length > 0 ? ` (1 of ${more.length + 1})` : ''}`;
  return <Card key={`${tab.id} ${ask.id}`} ask={ask} heading={hasHeading ? heading : undefined} />;
}
