import { parseTopicName, type Topic } from '@shared/topic';
import { type ReactElement, type RefObject, useState } from 'react';
import { request } from '../base/bridge';
import { Button } from '../ui/Button';
import { Problem } from '../ui/Problem';
import { useAttempt } from '../ui/use-attempt';
import { useEscape } from '../ui/use-escape';
import { editTaskDraft, useTaskDraft } from './task-draft';
import type { Choices } from './use-task-form';

interface Props {
  dir: string;
  topic?: Topic;
  /** The prompt's. */
  box: RefObject<HTMLTextAreaElement | null>;
  onChange(change: Partial<Choices>): void;
}

function promptNow(): string {
  return useTaskDraft.getState().prompt;
}

/** Fills the form in from an issue or a pull request, whose text the user can then read and edit. */
export function TopicField({ dir, topic, box, onChange }: Props): ReactElement {
  const [typed, setTyped] = useState<string>();
  const isInPrompt = useTaskDraft(({ prompt }) => prompt.length < 500 && parseTopicName(prompt) !== undefined);
  const { attempt, isBusy, problem, setProblem } = useAttempt();
  const backToPrompt = (): void => {
    setTyped(undefined);
    box.current?.focus();
  };
  useEscape(typed !== undefined, backToPrompt);
  const fillIn = (name: string): void => {
    if (isBusy) return;
    setProblem(undefined);
    attempt(async () => {
      const found = await request('topics.read', { dir, name });
      const { prompt } = found;
      const own = parseTopicName(promptNow()) ? '' : promptNow().trim();
      editTaskDraft({ prompt: own.includes(prompt) ? own : [own, prompt].filter(Boolean).join('\n\n') });
      onChange({ topic: found, ...(found.branch && { branch: found.branch, base: found.base, prefersLocal: false }) });
      backToPrompt();
    });
  };
  if (topic) {
    const forget = (): void => {
      // Its text stays only if the user has edited it.
      editTaskDraft({ prompt: promptNow().replace(topic.prompt, '').trim() });
      onChange({ topic: undefined, ...(topic.branch && { branch: '', base: undefined }) });
      backToPrompt();
    };
    return (
      <p className="row dim">
        <span>
          From {topic.isIssue ? 'issue' : 'pull request'} #{topic.number}. Read its text first: others wrote it.
        </span>
        <Button kind="link" label="Unlink" onClick={forget} />
      </p>
    );
  }
  return (
    <>
      <div className="row">
        {typed === undefined ? (
          <Button
            kind="link"
            label={
              isBusy
                ? 'Reading…'
                : isInPrompt
                  ? 'Fill in from that issue or pull request'
                  : 'From an issue or pull request…'
            }
            onClick={() => (isInPrompt ? fillIn(promptNow()) : setTyped(''))}
          />
        ) : (
          <>
            <input
              // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that was just pressed.
              autoFocus
              className="field grow"
              aria-label="Issue or pull request"
              placeholder="Its address or number"
              spellCheck={false}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
              onKeyDown={(event) => {
                if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
                event.stopPropagation();
                fillIn(typed);
              }}
            />
            <Button label={isBusy ? 'Reading…' : 'Fill in'} aria-disabled={isBusy} onClick={() => fillIn(typed)} />
          </>
        )}
      </div>
      <Problem text={problem} className="selectable" />
    </>
  );
}
