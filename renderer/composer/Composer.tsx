import './composer.css';
import type { Tab } from '@shared/app-state';
import { LIMITS } from '@shared/limits';
import { isBusy } from '@shared/session';
import { Clock } from 'lucide-react';
import {
  type ClipboardEvent,
  type DragEvent,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
} from 'react';
import { PhotoButton } from '../answering/PhotoButton';
import { pastedFiles } from '../base/attachments';
import { isPhone } from '../base/bridge';
import { listFilesOf } from '../base/file-lists';
import { AttachButton, AttachmentList } from '../ui/Attachments';
import { IconButton } from '../ui/IconButton';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import { Problem } from '../ui/Problem';
import { usePathCompletion } from '../ui/use-path-completion';
import {
  attachFiles,
  editDraft,
  noteReadiness,
  recall,
  sendDraft,
  setOverflow,
  useComposer,
  writeMessage,
} from './composer-store';
import { QueuedMessages } from './QueuedMessages';
import { TooLongNote } from './TooLongNote';

const PickButton = isPhone ? PhotoButton : AttachButton;

/** `children` stand after the box. */
export function Composer({ tab, children }: { tab: Tab; children?: ReactNode }): ReactElement {
  const { id } = tab;
  const { draft, refusal, recalled, isSending } = useComposer(id);
  const textBox = useRef<HTMLTextAreaElement>(null);
  const isReady = (tab.state === 'idle' || tab.state === 'working') && tab.reachable && !tab.paused;
  useEffect(() => noteReadiness(id, isReady, tab.agentName), [id, isReady, tab.agentName, refusal]);
  const text = recalled?.text ?? draft.text;
  const completion = usePathCompletion({
    box: textBox,
    text,
    write: (completed) => writeMessage(id, completed),
    source: `${id} ${tab.checkout}`,
    listPaths: () => listFilesOf(tab),
  });

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (completion.handleKey(event)) return;
    const { key, shiftKey, altKey, nativeEvent, currentTarget: box } = event;
    if (nativeEvent.isComposing || nativeEvent.keyCode === 229 || shiftKey || (altKey && key !== 'Enter')) return;
    // A phone's keyboard has no other way to begin a line.
    if (isPhone && !event.ctrlKey && !event.metaKey) return;
    // In a draft, the arrows move the caret first.
    const isAtTop = box.selectionEnd === 0 || (recalled && !recalled.isEdited);
    if (key === 'Enter') void sendDraft(id, altKey ? 'composer.queue' : 'composer.send');
    else if (key === 'ArrowUp' && isAtTop) recall(id, -1);
    else if (key === 'ArrowDown' && recalled && box.selectionStart === box.value.length) recall(id, 1);
    else return;
    event.preventDefault();
  };
  const take = (event: ClipboardEvent | DragEvent, files: File[]): void => {
    if (files.length === 0) return;
    event.preventDefault();
    void attachFiles(id, files);
  };
  return (
    <fieldset
      className="bar composer"
      aria-label="Composer"
      onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
      onDrop={(event) => take(event, [...event.dataTransfer.files])}
    >
      <QueuedMessages tab={tab} onEdit={() => textBox.current?.focus()} />
      <Problem className="composer-note" text={refusal} />
      <TooLongNote id={id} onDone={() => textBox.current?.focus()} />
      <AttachmentList attachments={draft.images} onChange={(images) => editDraft(id, { images })} />
      <LimitedTextArea
        ref={textBox}
        className="field grow"
        rows={1}
        aria-label="Message"
        placeholder={`Message ${tab.agentName}${isPhone ? '' : ', or paste an image'}`}
        {...completion.boxProps}
        value={text}
        onChange={({ target }) => {
          writeMessage(id, target.value);
          if (!isPhone) completion.noteTyping();
        }}
        limitBytes={LIMITS.messageBytes}
        onOverflow={(overflow) => setOverflow(id, overflow)}
        onKeyDown={onKeyDown}
        onPaste={(event) => take(event, pastedFiles(event.clipboardData))}
      />
      {completion.list}
      {tab.hasTurns && isBusy(tab.state) && (
        <IconButton
          className="attach queue"
          label={`Queue for when the turn ends${isPhone ? '' : ' (Alt+Enter)'}`}
          icon={Clock}
          disabled={isSending}
          onClick={() => void sendDraft(id, 'composer.queue')}
        />
      )}
      <PickButton onPick={(files) => void attachFiles(id, files)} />
      {children}
    </fieldset>
  );
}
