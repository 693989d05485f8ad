import { formatBytes, LIMITS } from '@shared/limits';
import {
  type ClipboardEvent,
  type DragEvent,
  type KeyboardEvent,
  type ReactElement,
  type RefObject,
  useId,
  useMemo,
  useState,
} from 'react';
import { flushSync } from 'react-dom';
import { pastedFiles } from '../base/attachments';
import { request } from '../base/bridge';
import { AttachButton, AttachmentList } from '../ui/Attachments';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import { matching } from '../ui/match';
import { Problem } from '../ui/Problem';
import { useAttempt } from '../ui/use-attempt';
import { useEscape } from '../ui/use-escape';
import { useLoaded } from '../ui/use-loaded';
import { attachToDraft, editTaskDraft, useTaskDraft } from './task-draft';

const FILES_SHOWN = 7;

interface Props {
  dir?: string;
  /** The branch or commit whose files "@" offers. */
  from?: string;
  box: RefObject<HTMLTextAreaElement | null>;
}

/** The files that match what follows "@". They are listed when the first "@" is typed. */
function useFilesMatching(dir: string | undefined, base: string | undefined, typed: string | undefined): string[] {
  const [isWanted, setWanted] = useState(false);
  if (typed !== undefined && !isWanted) setWanted(true);
  const { value: files } = useLoaded(
    async () => (isWanted && dir ? await request('newTask.files', { dir, base }) : []).map((label) => ({ label })),
    [dir, base, isWanted],
  );
  return useMemo(
    () => (typed === undefined ? [] : matching(files ?? [], typed).slice(0, FILES_SHOWN)).map(({ label }) => label),
    [files, typed],
  );
}

export function PromptBox({ dir, from, box }: Props): ReactElement {
  const { prompt, images } = useTaskDraft();
  const { attempt, problem, setProblem } = useAttempt();
  const listId = useId();
  /** Absent while no files are to be offered. */
  const [caret, setCaret] = useState<number>();
  const [at, setAt] = useState(0);
  const typed = caret === undefined ? undefined : /(?:^|\s)@(\S*)$/.exec(prompt.slice(0, caret))?.[1];
  const files = useFilesMatching(dir, from, typed);
  const marked = Math.min(at, files.length - 1);
  const isOffering = files.length > 0;
  useEscape(isOffering, () => setCaret(undefined));

  const pick = (path = ''): void => {
    if (caret === undefined || typed === undefined) return;
    const before = `${prompt.slice(0, caret - typed.length)}${/\s/.test(path) ? `"${path}"` : path} `;
    flushSync(() => editTaskDraft({ prompt: before + prompt.slice(caret).replace(/^ /, '') }));
    box.current?.setSelectionRange(before.length, before.length);
    setCaret(undefined);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, ctrlKey, metaKey, shiftKey, nativeEvent } = event;
    if (!isOffering || ctrlKey || metaKey || shiftKey || nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) setAt((marked + step + files.length) % files.length);
    else if (key === 'Enter' || key === 'Tab') pick(files[marked]);
    else return;
    event.preventDefault();
  };
  const attach = (picked: File[]): void => {
    setProblem(dir ? undefined : 'Open a repository first.');
    if (dir) attempt(() => attachToDraft(dir, picked));
  };
  const take = (event: ClipboardEvent | DragEvent, given: File[]): void => {
    if (given.length === 0) return;
    event.preventDefault();
    attach(given);
  };
  return (
    <fieldset
      className="prompt-box"
      onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
      onDrop={(event) => take(event, [...event.dataTransfer.files])}
    >
      <div className="prompt-text">
        <LimitedTextArea
          ref={box}
          className="field"
          aria-label="Prompt"
          aria-autocomplete="list"
          aria-controls={isOffering ? listId : undefined}
          aria-activedescendant={isOffering ? `${listId}-${marked}` : undefined}
          placeholder="What should be done? Type @ for a file, or paste an image."
          value={prompt}
          onChange={({ target }) => {
            editTaskDraft({ prompt: target.value });
            setCaret(target.selectionStart);
            setAt(0);
            setProblem(undefined);
          }}
          onSelect={({ currentTarget }) =>
            setCaret((known) => (known === currentTarget.selectionStart ? known : undefined))
          }
          onBlur={() => setCaret(undefined)}
          limitBytes={LIMITS.promptBytes}
          onOverflow={() =>
            setProblem(`That would make the prompt longer than its limit of ${formatBytes(LIMITS.promptBytes)}.`)
          }
          onKeyDown={onKeyDown}
          onPaste={(event) => take(event, pastedFiles(event.clipboardData))}
        />
        <AttachButton onPick={attach} />
        {isOffering && (
          <div className="menu" id={listId} role="listbox" aria-label="Matching files">
            {files.map((path, index) => (
              <div
                key={path}
                id={`${listId}-${index}`}
                className="menu-item"
                role="option"
                tabIndex={-1}
                aria-selected={index === marked}
                onMouseDown={(event) => {
                  // The keyboard stays in the prompt.
                  event.preventDefault();
                  pick(path);
                }}
              >
                <span className="clip">{path}</span>
              </div>
            ))}
          </div>
        )}
      </div>
      <AttachmentList attachments={images} onChange={(left) => editTaskDraft({ images: left })} />
      <Problem text={problem} />
    </fieldset>
  );
}
