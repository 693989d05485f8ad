import type { RecordedTurn, TurnBackground } from '@shared/origin';
import { Fragment, type ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { Prose } from '../base/Prose';
import { formatTime, joinFacts } from '../ui/format';

interface Props {
  turn: RecordedTurn;
  background?: TurnBackground;
}

/** The turn that wrote a line, with what the user asked, the plan, and their comments. */
export function TurnStory({ turn: { conversation, number, at, prompt, wasShared }, background }: Props): ReactElement {
  const { plans = [], answers = [] } = background ?? {};
  const agentName = useApp(({ agents }) => agents?.find(({ id }) => id === conversation.agent)?.name);
  // The prompt of a turn that an answer began is that answer's text again.
  const isAnswer = answers.some(({ isCause, text }) => isCause && prompt && text.includes(prompt));
  return (
    <>
      <p>
        <strong>
          {joinFacts(agentName ?? conversation.agent, number !== undefined && `turn ${number}`, formatTime(at))}
        </strong>
      </p>
      {wasShared && <p className="dim">Other sessions were open in the checkout during this turn.</p>}
      {prompt && !isAnswer && (
        <>
          <h3>Prompt</h3>
          <p className="why-said">{prompt}</p>
        </>
      )}
      {plans.length > 0 && <h3>Plan</h3>}
      {plans.map(({ title, turn, text, html }, index) => (
        <details key={index} open={index === plans.length - 1}>
          <summary>{joinFacts(title, turn !== undefined && turn !== number && `from turn ${turn}`)}</summary>
          {text === undefined ? (
            <p className="dim">It can be read in the conversation.</p>
          ) : (
            <div className="why-said">{html === undefined ? text.trim() : <Prose html={html} />}</div>
          )}
        </details>
      ))}
      {answers.map(({ title, text }, index) => (
        <Fragment key={index}>
          <h3>Your answer to “{title}”</h3>
          <p className="why-said">{text}</p>
        </Fragment>
      ))}
    </>
  );
}
