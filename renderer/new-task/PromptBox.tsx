import { formatBytes, LIMITS } from '@shared/limits';
import type { ClipboardEvent, DragEvent, ReactElement, RefObject } from 'react';
import { PhotoButton } from '../answering/PhotoButton';
import { pastedFiles } from '../base/attachments';
import { isPhone, request } from '../base/bridge';
import { AttachButton, AttachmentList } from '../ui/Attachments';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import { Problem } from '../ui/Problem';
import { PathIndex } from '../ui/path-index';
import { useAttempt } from '../ui/use-attempt';
import { usePathCompletion } from '../ui/use-path-completion';
import { attachToDraft, editTaskDraft, useTaskDraft } from './task-draft';

const PickButton = isPhone ? PhotoButton : AttachButton;

interface Props {
  dir?: string;
  /** The branch or commit whose files "@" offers. */
  from?: string;
  box: RefObject<HTMLTextAreaElement | null>;
}

export function PromptBox({ dir, from, box }: Props): ReactElement {
  const { prompt, images } = useTaskDraft();
  const { attempt, problem, setProblem } = useAttempt();
  const completion = usePathCompletion({
    box,
    text: prompt,
    write: (text) => editTaskDraft({ prompt: text }),
    source: `${dir} ${from}`,
    listPaths: async () => new PathIndex(dir ? await request('newTask.files', { dir, base: from }) : []),
  });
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
          {...completion.boxProps}
          placeholder={`What should be done?${isPhone ? '' : ' Type @ for a file, or paste an image.'}`}
          value={prompt}
          onChange={({ target }) => {
            editTaskDraft({ prompt: target.value });
            if (!isPhone) completion.noteTyping();
            setProblem(undefined);
          }}
          limitBytes={LIMITS.promptBytes}
          onOverflow={() =>
            setProblem(`That would make the prompt longer than its limit of ${formatBytes(LIMITS.promptBytes)}.`)
          }
          onKeyDown={completion.handleKey}
          onPaste={(event) => take(event, pastedFiles(event.clipboardData))}
        />
        <PickButton onPick={attach} />
        {completion.list}
      </div>
      <AttachmentList attachments={images} onChange={(left) => editTaskDraft({ images: left })} />
      <Problem text={problem} />
    </fieldset>
  );
}
