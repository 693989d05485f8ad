import './answering.css';
import './on-phone.css';
import { hasText, hasWords } from '@shared/answering';
import type { Tab } from '@shared/app-state';
import { bytesOf, LIMITS } from '@shared/limits';
import type { ReactElement, ReactNode, RefObject } from 'react';
import { useStore } from 'zustand';
import { isPhone, request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { Button } from '../ui/Button';
import { formatCount } from '../ui/format';
import { describeExcess } from '../ui/text-size';
import { SentAnswers } from './AnswerContents';
import type { AnswerController } from './answer-controller';
import { ReplyBox } from './Boxes';
import { DeliveryStage } from './DeliveryStage';
import { DraftImages } from './DraftImages';
import { PhotoButton } from './PhotoButton';
import { Recipient } from './Recipient';

interface Props {
  /** Absent for the welcome page. */
  tab?: Tab;
  controller: AnswerController;
  placeholder: string;
  replyRef?: RefObject<HTMLTextAreaElement | null>;
  /** False while what is to be answered is not on show yet. */
  isReady: boolean;
  /** There is something to send besides the draft's words. */
  hasMore?: boolean;
  onSend(): void;
  /** Panels, above the strip. */
  children?: ReactNode;
  /** In the strip: before the status, in place of how far the last answer has come, and after that. */
  before?: ReactNode;
  status?: ReactNode;
  after?: ReactNode;
  /** How many of a form's fields the draft has. */
  fieldCount?: number;
  /** Makes the count of comments a button that lists them. */
  list?: { isOpen: boolean; toggle(): void };
  /** Beside "Send to agent", or with `replacesSend` in its place. */
  buttons?: ReactNode;
  replacesSend?: boolean;
}

/** The way out of a reply that was stored before the box had a limit, and can be neither edited nor sent. */
function OversizeReply({ text, onCut }: { text: string; onCut(): void }): ReactElement | null {
  const bytes = bytesOf(text);
  if (bytes <= LIMITS.answerBytes) return null;
  return (
    <p className="strip">
      <span className="grow warn">This reply is {describeExcess(bytes, LIMITS.answerBytes)}.</span>
      <Button
        kind="link"
        label="Cut it to the clipboard"
        onClick={() => void request('clipboard.write', { text }).then(onCut, showFailure)}
      />
    </p>
  );
}

/** The bar under anything that can be answered: its draft, how far its last answer has come, and the way to send. */
export function AnswerBar({ tab, controller, isReady, fieldCount = 0, list, ...slots }: Props): ReactElement {
  const { draft, sent: allSent, isLoaded, isDraftSaved, isSending, refusal, removed } = useStore(controller.store);
  const isPage = controller.target.kind === 'page';
  // Each of these is another thing each time, so an answer that has arrived was not to the one on show. Its replies show nowhere else.
  const isPassing = ['check', 'terminal'].includes(controller.target.kind);
  const sent = isPassing ? allSent.filter(({ stage, replies }) => stage !== 'delivered' || replies) : allSent;
  const hasDraft = fieldCount > 0 || hasWords(draft);
  const canSend = (hasDraft || slots.hasMore) && isReady && isLoaded && !isSending;
  const send = (): void => void (canSend && slots.onSend());
  const comments = draft.comments.filter(hasText).length;
  const summary = [
    comments > 0 && !list && formatCount(comments, 'comment'),
    fieldCount > 0 && formatCount(fieldCount, 'field'),
    draft.images.length > 0 && formatCount(draft.images.length, 'image'),
    hasDraft && (isDraftSaved ? 'draft kept' : 'keeping draft'),
  ];
  // Beside words that have not gone, an earlier answer's "Delivered" would mislead.
  const followed = sent.find(({ stage }) => stage !== 'delivered') ?? (hasWords(draft) ? undefined : sent.at(-1));
  const stage = tab && followed && <DeliveryStage tab={tab} sent={followed} canMove={!isPage} />;
  return (
    <>
      {!isPage && (
        <SentAnswers
          controller={controller}
          sent={sent}
          isOpen={sent.some(({ conversation, replies }) => !conversation || replies)}
        />
      )}
      {slots.children}
      <DraftImages controller={controller} />
      <OversizeReply text={draft.text} onCut={() => controller.writeReply('')} />
      <div className="strip answer-strip">
        {slots.before}
        {refusal ? (
          <span className="grow warn selectable" role="alert">
            {refusal}
          </span>
        ) : (
          slots.status || stage || <span className="grow" />
        )}
        {slots.after}
        {removed && <Button kind="link" label="Bring back the comment" onClick={() => controller.restoreComment()} />}
        {hasDraft && (
          <span className="dim">
            {comments > 0 && list && (
              <>
                <Button
                  kind="link"
                  label={formatCount(comments, 'comment')}
                  aria-expanded={list.isOpen}
                  onClick={list.toggle}
                />
                {' · '}
              </>
            )}
            {summary.filter(Boolean).join(' · ')}
          </span>
        )}
        {tab && !isPage && <Recipient tab={tab} />}
      </div>
      <div className="bar answer-bar">
        <ReplyBox
          ref={slots.replyRef}
          controller={controller}
          placeholder={slots.placeholder}
          aria-label={isPassing ? 'Your words' : 'Reply to this page'}
          disabled={!isLoaded}
          onSend={send}
        />
        {isPhone && <PhotoButton disabled={!isLoaded} onPick={(files) => void controller.attach(files)} />}
        {slots.buttons}
        {!slots.replacesSend && (
          <button type="button" className="button primary send" disabled={!canSend} onClick={send}>
            Send to agent
          </button>
        )}
      </div>
    </>
  );
}
