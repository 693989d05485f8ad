import type { Comment } from '@shared/answering';
import { LIMITS } from '@shared/limits';
import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  type RefObject,
  useEffect,
  useRef,
} from 'react';
import { useStore } from 'zustand';
import { pastedFiles } from '../base/attachments';
import { Button } from '../ui/Button';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import { describeExcess } from '../ui/text-size';
import type { AnswerController } from './answer-controller';

function limitsFor(
  controller: AnswerController,
): Pick<ComponentProps<typeof LimitedTextArea>, 'limitBytes' | 'onOverflow'> {
  return {
    limitBytes: LIMITS.answerBytes,
    onOverflow: ({ bytes }) =>
      controller.set({ refusal: `That would make the answer ${describeExcess(bytes, LIMITS.answerBytes)}.` }),
  };
}

interface ReplyProps extends Pick<ComponentProps<'textarea'>, 'placeholder' | 'disabled' | 'aria-label'> {
  controller: AnswerController;
  ref?: RefObject<HTMLTextAreaElement | null>;
  onSend(): void;
}

/** The words and images that go with an answer. */
export function ReplyBox({ controller, onSend, ...rest }: ReplyProps): ReactElement {
  const text = useStore(controller.store, ({ draft }) => draft.text);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    onSend();
  };
  return (
    <LimitedTextArea
      {...rest}
      {...limitsFor(controller)}
      className="field grow reply"
      rows={1}
      value={text}
      onChange={({ target }) => controller.writeReply(target.value)}
      onKeyDown={onKeyDown}
      onPaste={(event) => {
        const files = pastedFiles(event.clipboardData);
        if (files.length === 0) return;
        event.preventDefault();
        void controller.attach(files);
      }}
    />
  );
}

/** The words of one of the draft's comments. It takes the keyboard. Enter and Escape both keep the words. */
export function CommentBox({
  controller,
  comment: { id, text },
  onDone,
  children,
}: {
  controller: AnswerController;
  comment: Comment;
  onDone?(): void;
  /** Between the words and the buttons. */
  children?: ReactNode;
}): ReactElement {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    box.current?.focus({ preventScroll: true });
    box.current?.parentElement?.scrollIntoView({ block: 'nearest' });
    box.current?.setSelectionRange(Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  }, []);
  const finish = (removed?: string): void => {
    controller.tidyComments(removed);
    onDone?.();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || (event.key !== 'Escape' && (event.key !== 'Enter' || event.shiftKey))) return;
    event.preventDefault();
    finish();
  };
  return (
    <>
      <LimitedTextArea
        {...limitsFor(controller)}
        ref={box}
        className="field"
        aria-label="Comment"
        placeholder="Comment"
        value={text}
        onChange={({ target }) => controller.changeComment(id, { text: target.value })}
        onKeyDown={onKeyDown}
      />
      {children}
      <footer className="row">
        <Button label="Remove" onClick={() => finish(id)} />
        <Button kind="primary" label="Pin comment" onClick={() => finish()} />
      </footer>
    </>
  );
}
