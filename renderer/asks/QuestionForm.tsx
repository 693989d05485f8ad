import { hasWords } from '@shared/answering';
import type { FormQuestion, OpenAsk } from '@shared/ask';
import { LIMITS } from '@shared/limits';
import type { Fields } from '@shared/page';
import { type ReactElement, type UIEvent, useEffect, useId, useState } from 'react';
import { useStore } from 'zustand';
import { AnswerController } from '../answering/answer-controller';
import { describeUnanswered } from '../answering/unanswered';
import { useApp } from '../base/app-store';
import { restPaneOf } from '../base/pane-view';
import { Button } from '../ui/Button';
import { lookUp } from '../ui/look-up';
import { Problem } from '../ui/Problem';
import { inPlainSight } from '../ui/plain-sight';
import { useSteady } from '../ui/use-steady';

type Asked = OpenAsk & Required<Pick<OpenAsk, 'questions' | 'shownAs'>>;

interface QuestionProps {
  question: FormQuestion;
  fields: Fields;
  onChange(fields: Fields): void;
  /** Makes each option a button that answers at once. */
  oneClick?: { isHeld: boolean; answerWith(label: string): (event: UIEvent) => void };
}

function Question({ question, fields, onChange, oneClick }: QuestionProps): ReactElement {
  const { text, options, isMultiple, field, otherField } = question;
  const group = useId();
  const chosen = [lookUp(fields, field) ?? []].flat();
  const toggle = (label: string): void => {
    const others = isMultiple ? chosen.filter((each) => each !== label) : [];
    const next = chosen.includes(label) ? others : [...others, label];
    onChange({ [field]: isMultiple ? next : (next[0] ?? '') });
  };
  return (
    <fieldset className="question">
      <legend className="selectable">{inPlainSight(text)}</legend>
      {options.map(({ label, description }) => {
        const words = (
          <span>
            {inPlainSight(label)} {description && <span className="dim">· {inPlainSight(description)}</span>}
          </span>
        );
        return oneClick ? (
          <button
            key={label}
            type="button"
            className="button"
            aria-disabled={oneClick.isHeld}
            onClick={oneClick.answerWith(label)}
          >
            {words}
          </button>
        ) : (
          <label key={label} className="row">
            <input
              type={isMultiple ? 'checkbox' : 'radio'}
              name={group}
              checked={chosen.includes(label)}
              readOnly
              onClick={() => toggle(label)}
            />
            {words}
          </label>
        );
      })}
      {otherField && (
        <input
          className="field"
          aria-label="Another answer"
          placeholder="Another answer"
          maxLength={LIMITS.fieldCharacters}
          value={lookUp(fields, otherField) ?? ''}
          onChange={({ target }) => onChange({ [otherField]: target.value, ...(!isMultiple && { [field]: '' }) })}
        />
      )}
    </fieldset>
  );
}

/** An ask's questions, away from their page. The two have one draft. */
export function QuestionForm({ ask }: { ask: Asked }): ReactElement {
  const { id, sessionId, questions, shownAs } = ask;
  const [controller] = useState(() => new AnswerController({ kind: 'page', page: shownAs.page }, {}));
  useEffect(() => controller.connect(), [controller]);
  const { draft, isLoaded, isSending, refusal } = useStore(controller.store);
  const { ref, isSteady, ifSteady } = useSteady<HTMLDivElement>(id);
  const [warning, setWarning] = useState<string>();
  const change = (fields: Fields): void => {
    setWarning(undefined);
    controller.editDraft({ fields: { ...controller.state.draft.fields, ...fields } });
  };
  const send = async (isSure = false): Promise<void> => {
    const { fields } = controller.state.draft;
    const gap = isSure ? undefined : describeUnanswered(questions, controller.state.draft, fields);
    setWarning(gap);
    const seen = { kind: 'page', ...shownAs, action: null, fields, covered: fields, ask: { sessionId, id } } as const;
    if (!gap && (await controller.send(() => seen))) restPaneOf(sessionId, useApp.getState().activeId !== sessionId);
  };
  const isReady = isSteady && isLoaded && !isSending;
  const isOneClick = questions.length === 1 && !questions[0]?.isMultiple;
  const answerWith = (field: string) => (label: string) =>
    ifSteady(() => {
      if (isLoaded && !isSending) change({ [field]: label });
      void send();
    });
  const hasOwnWords = questions.some(({ otherField = '' }) => lookUp(draft.fields, otherField));
  return (
    <form
      className="questions"
      onSubmit={(event) => {
        event.preventDefault();
        void send();
      }}
    >
      {/* A click on an option is judged by where the form begins, which stays put while a warning comes and goes below. */}
      <div ref={ref} />
      {questions.map((question) => (
        <Question
          key={question.field}
          question={question}
          fields={draft.fields}
          onChange={change}
          oneClick={isOneClick ? { isHeld: !isReady, answerWith: answerWith(question.field) } : undefined}
        />
      ))}
      {hasWords(draft) && <p className="dim">What you wrote on the question’s page goes with this answer.</p>}
      <Problem text={refusal} />
      {(!isOneClick || hasOwnWords) && (
        <footer className="row">
          <Problem className="grow" text={warning} />
          {warning && <Button label="Send anyway" disabled={!isLoaded || isSending} onClick={() => void send(true)} />}
          <Button kind="primary" type="submit" label="Send to agent" disabled={!isLoaded || isSending} />
        </footer>
      )}
    </form>
  );
}
