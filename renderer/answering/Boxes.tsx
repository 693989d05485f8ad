import './answering.css';
import { LIMITS } from '@shared/limits';
import type { ComponentProps, KeyboardEvent, ReactElement, RefObject } from 'react';
import { useStore } from 'zustand';
import { pastedFiles } from '../base/attachments';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import type { DraftEditor } from './draft-editor';

interface BoxProps {
  editor: DraftEditor;
  ref?: RefObject<HTMLTextAreaElement | null>;
}

interface ReplyProps extends BoxProps, Pick<ComponentProps<'textarea'>, 'placeholder' | 'disabled'> {
  onSend(): void;
}

/** The words and images that go with an answer. */
export function ReplyBox({ editor, onSend, ...rest }: ReplyProps): ReactElement {
  const text = useStore(editor.store, ({ draft }) => draft.text);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    onSend();
  };
  return (
    <LimitedTextArea
      {...rest}
      className="field grow reply"
      rows={1}
      aria-label="Reply to this page"
      value={text}
      onChange={({ target }) => editor.writeReply(target.value)}
      limitBytes={LIMITS.answerBytes}
      onOverflow={({ bytes }) => editor.refuseText(bytes)}
      onKeyDown={onKeyDown}
      onPaste={(event) => {
        const files = pastedFiles(event.clipboardData);
        if (files.length === 0) return;
        event.preventDefault();
        void editor.attach(files);
      }}
    />
  );
}

/** The words of the draft's comment at `index`. Enter and Escape both keep them. */
export function CommentBox({ editor, index, ref, onDone }: BoxProps & { index: number; onDone(): void }): ReactElement {
  const text = useStore(editor.store, ({ draft }) => draft.comments[index]?.text ?? '');
  const finish = (removed?: number): void => {
    editor.tidyComments(removed);
    onDone();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || (event.key !== 'Escape' && (event.key !== 'Enter' || event.shiftKey))) return;
    event.preventDefault();
    finish();
  };
  return (
    <>
      <LimitedTextArea
        ref={ref}
        className="field"
        aria-label="Comment"
        placeholder="Comment"
        value={text}
        onChange={({ target }) => editor.writeComment(index, target.value)}
        limitBytes={LIMITS.answerBytes}
        onOverflow={({ bytes }) => editor.refuseText(bytes)}
        onKeyDown={onKeyDown}
      />
      <footer className="row">
        <button type="button" className="button" onClick={() => finish(index)}>
          Remove
        </button>
        <button type="button" className="button primary" onClick={() => finish()}>
          Pin comment
        </button>
      </footer>
    </>
  );
}
