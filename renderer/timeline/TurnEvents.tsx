// What lies between a turn's prompt and its reply, in order of time.
import type { ShownTurn, TurnAnswer, TurnPlan, TurnStep } from '@shared/timeline';
import type { ReactElement } from 'react';
import { selectPage } from '../base/page-selection';
import { showPane } from '../base/view';
import { Button } from '../ui/Button';
import { formatCount, joinFacts } from '../ui/format';
import { CommandRow } from './CommandRow';
import { useShown, useUnfolded } from './context';

/** Until a turn is unfolded, it shows this many of its last commands. */
const COMMANDS_SHOWN = 6;
const LONG = { characters: 600, lines: 8 };

/** The user's own words. Long ones are folded. */
export function Words({ text, foldKey }: { text: string; foldKey: string }): ReactElement {
  const [isUnfolded, toggle] = useUnfolded(foldKey);
  const start = text.slice(0, LONG.characters).split('\n', LONG.lines).join('\n');
  return (
    <p className="turn-words">
      {isUnfolded || start === text ? text : `${start}…`}{' '}
      {start !== text && <Button kind="link" label={isUnfolded ? 'Show less' : 'Show all'} onClick={toggle} />}
    </p>
  );
}

function PageLink({ name, revision, title }: Pick<TurnPlan, 'name' | 'revision' | 'title'>): ReactElement {
  const { sessionId, conversation } = useShown();
  const open = (): void => {
    selectPage(sessionId, { conversation, name }, revision);
    showPane(sessionId);
  };
  return <Button kind="link" label={joinFacts(title, revision > 1 && `revision ${revision}`)} onClick={open} />;
}

export function AnswerTitle({ answer: { page, title } }: { answer: TurnAnswer }): ReactElement {
  return page ? <PageLink {...page} title={title} /> : <span>{title}</span>;
}

function PlanRow({ plan }: { plan: TurnPlan }): ReactElement {
  return (
    <p className="turn-card">
      <span className="dim">
        {plan.origin === 'plan' ? 'Plan' : plan.origin === 'question' ? 'Question' : 'Page'}:{' '}
      </span>
      <PageLink {...plan} />
    </p>
  );
}

function AnswerRow({ answer, foldKey }: { answer: TurnAnswer; foldKey: string }): ReactElement {
  return (
    <div className="turn-card from-user">
      <p className="dim">
        Your answer: <AnswerTitle answer={answer} />
      </p>
      <Words text={answer.text} foldKey={foldKey} />
    </div>
  );
}

function StepRow(props: { step: TurnStep; foldKey: string; isUnderWay: boolean }): ReactElement {
  const { kind, text } = props.step;
  if (kind === 'command') return <CommandRow {...props} />;
  if (kind !== 'user') return <p className={kind === 'note' ? 'turn-words dim' : 'turn-words'}>{text}</p>;
  return (
    <div className="turn-card from-user">
      <p className="dim">You added</p>
      <Words text={text} foldKey={props.foldKey} />
    </div>
  );
}

/** With `isAfterReply`, only what came once the agent had finished; and otherwise all the rest. */
export function TurnEvents({ turn, isAfterReply = false }: { turn: ShownTurn; isAfterReply?: boolean }): ReactElement {
  const { at, steps, earlierSteps, otherCalls, plans, answers, isUnderWay } = turn;
  const [isUnfolded, toggle] = useUnfolded(`${at} steps`);
  const commands = steps.filter(({ kind }) => kind === 'command').slice(-COMMANDS_SHOWN);
  // A turn that ended on a tool call has no reply, so its last words stand in for one.
  const lastWords = turn.reply ? undefined : steps.findLast(({ kind }) => kind === 'agent');
  const isAlwaysShown = (step: TurnStep): boolean =>
    step.kind === 'user' || step.kind === 'note' || step === lastWords || commands.includes(step);
  const folded = steps.filter((step) => !isAlwaysShown(step)).length;
  const rows = [
    ...steps.flatMap((step, index) => {
      const key = `${at} step ${earlierSteps + index}`;
      const row = <StepRow step={step} foldKey={key} isUnderWay={isUnderWay} />;
      return isUnfolded || isAlwaysShown(step) ? { key, at: step.at, row } : [];
    }),
    ...plans.map((plan) => ({ key: `${plan.name} ${plan.revision}`, at: plan.at, row: <PlanRow plan={plan} /> })),
    ...answers.flatMap((answer, index) => {
      const key = `${at} answer ${index}`;
      return answer.isCause ? [] : { key, at: answer.at, row: <AnswerRow answer={answer} foldKey={key} /> };
    }),
  ];
  const facts = joinFacts(
    isUnfolded && earlierSteps > 0 && `History has ${formatCount(earlierSteps, 'earlier step')}`,
    otherCalls > 0 && formatCount(otherCalls, commands.length > 0 ? 'other tool call' : 'tool call'),
  );
  return (
    <ul className="turn-events">
      {!isAfterReply && (folded > 0 || facts) && (
        <li className="row dim">
          {folded > 0 && (
            <Button
              kind="link"
              label={isUnfolded ? 'Show fewer steps' : `Show ${formatCount(folded, 'more step')}`}
              onClick={toggle}
            />
          )}
          {facts}
        </li>
      )}
      {rows
        .filter((each) => (Boolean(turn.reply) && each.at > turn.lastAt) === isAfterReply)
        .sort((a, b) => a.at - b.at)
        .map(({ key, row }) => (
          <li key={key}>{row}</li>
        ))}
    </ul>
  );
}
