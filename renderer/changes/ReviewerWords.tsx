// A reviewer's thread in its card. All of it is other people's text, so it is drawn as plain text and loads nothing.
import { LIMITS } from '@shared/limits';
import type { PlacedThread, ReviewerMessage } from '@shared/reviewers';
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { Message } from '../answering/Thread';
import { mayAsk } from '../base/bridge';
import { Button } from '../ui/Button';
import { formatAgo, formatTime, joinFacts } from '../ui/format';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import { inPlainSight } from '../ui/plain-sight';
import { describeExcess, previewOf } from '../ui/text-size';
import { useNow } from '../ui/use-now';
import type { CardReader, ReviewController } from './review-controller';
import { describeLines } from './review-state';
import { isInDraft, shownText } from './reviewer-threads';

const LINES_AT_FIRST = 12;

function describePlace(thread: PlacedThread, number: number | undefined): string {
  const { file, line, fate, isResolved } = thread;
  const fates = {
    unchanged: '',
    changed: line ? 'outdated: these lines changed' : '',
    gone: 'outdated: this file is gone',
    unknown: line ? `${describeLines(thread)} of a commit that has not been fetched` : '',
  };
  return joinFacts(`#${number}`, !line && `on ${describeLines({ file })}`, fates[fate], isResolved && 'resolved');
}

interface MessageProps {
  controller: ReviewController;
  thread: PlacedThread;
  message: ReviewerMessage;
  /** Only the first message says where the thread is. */
  place?: string;
  actions: Record<string, () => void>;
}

/** A long one is cut at first, and cannot be added to the review until all of it is on show. */
function ReviewerMessageWords({ controller, thread, message, place, actions }: MessageProps): ReactElement {
  const { author, text, at, isPending } = message;
  const [isOpened, setOpened] = useState(false);
  const isAdded = useStore(controller.store, (state) => isInDraft(state, thread, message));
  const whole = shownText(text);
  const shown = isOpened ? whole : previewOf(whole).split('\n').slice(0, LINES_AT_FIRST).join('\n');
  const add = { 'Add to my review': () => controller.reviewers.addToReview(thread, message) };
  return (
    <Message
      who={inPlainSight(author)}
      about={joinFacts(
        formatAgo(at, useNow()),
        place,
        isPending && 'in a review that you have not submitted',
        isAdded && 'in your review',
      )}
      actions={{ ...(shown === whole && whole && !isAdded && add), ...actions }}
    >
      <p>{shown}</p>
      {shown !== whole && (
        <span>
          <Button kind="link" label="Show all" onClick={() => setOpened(true)} />
        </span>
      )}
    </Message>
  );
}

function ReplyToReviewer({ reader, id, canPost }: { reader: CardReader; id: string; canPost: boolean }): ReactElement {
  const { store, set, reviewers } = reader.controller;
  const text = useStore(store, ({ replies }) => replies[id]?.text ?? '');
  const number = useStore(store, ({ onForge }) => onForge?.number);
  const isUnderWay = useStore(store, ({ posts }) => Boolean(posts[id]?.isUnderWay));
  const hasKeyboard = useStore(store, ({ replying }) => replying === id);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!hasKeyboard || document.activeElement === box.current) return;
    box.current?.focus({ preventScroll: true });
    box.current?.parentElement?.scrollIntoView({ block: 'nearest' });
    box.current?.setSelectionRange(Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  }, [hasKeyboard]);
  const post = (): void => {
    reader.focus();
    void reviewers.post(id);
  };
  const onKeyDown = ({ key, ctrlKey, metaKey, nativeEvent }: KeyboardEvent): void => {
    if (nativeEvent.isComposing) return;
    if (key === 'Escape' && !text) reviewers.discard(id);
    if (key === 'Enter' && (ctrlKey || metaKey) && canPost && text.trim()) post();
  };
  return (
    <Message
      who="You"
      about={
        canPost
          ? `not posted yet; everyone on #${number} will see it`
          : `not posted, and its thread is no longer on #${number}`
      }
    >
      <LimitedTextArea
        ref={box}
        className="field"
        aria-label="Reply to the reviewer"
        placeholder="Reply"
        value={text}
        disabled={isUnderWay}
        limitBytes={LIMITS.answerBytes}
        onOverflow={({ bytes }) =>
          set({ refusal: `That would make the reply ${describeExcess(bytes, LIMITS.answerBytes)}.` })
        }
        onChange={({ target }) => reviewers.type(id, target.value)}
        onFocus={() => set({ replying: id })}
        onBlur={() => set({ replying: undefined })}
        onKeyDown={onKeyDown}
      />
      <footer className="row">
        <Button label="Discard" disabled={isUnderWay} onClick={() => reviewers.discard(id)} />
        {canPost && (
          <Button
            kind="primary"
            label={isUnderWay ? 'Posting…' : 'Post reply'}
            disabled={isUnderWay || !text.trim()}
            onClick={post}
          />
        )}
      </footer>
    </Message>
  );
}

export function ReviewerWords({ reader, id }: { reader: CardReader; id: string }): ReactElement {
  const { controller } = reader;
  const { store, reviewers } = controller;
  const thread = useStore(store, ({ onForge }) => onForge?.threads?.find((each) => each.id === id));
  const number = useStore(store, ({ onForge }) => onForge?.number);
  const hasReply = useStore(store, ({ replies }) => id in replies);
  const { isUnderWay, failure } = useStore(store, ({ posts }) => posts[id]) ?? {};
  const { messages = [], isResolved, canResolve, fate, anchor } = thread ?? {};
  const actions = {
    [`Reply on #${number}`]: () => reviewers.type(id),
    ...(thread &&
      canResolve && {
        [`${isResolved ? 'Reopen' : 'Resolve'} on #${number}`]: () => void reviewers.resolve(thread, !isResolved),
      }),
  };
  return (
    <div
      className="reviewer-words"
      // Another button may take one's place between the two clicks of a double click.
      onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
    >
      {fate !== 'unchanged' && anchor?.quote && <pre className="dim">{shownText(anchor.quote)}</pre>}
      {thread &&
        messages.map((message, at) => (
          <ReviewerMessageWords
            key={message.id}
            {...{ controller, thread, message }}
            place={at === 0 ? describePlace(thread, number) : undefined}
            actions={at === messages.length - 1 && mayAsk('reviewers.reply') ? actions : {}}
          />
        ))}
      {hasReply && <ReplyToReviewer reader={reader} id={id} canPost={thread !== undefined} />}
      {isUnderWay && !hasReply && <p className="dim">Waiting for the forge…</p>}
      {failure && (
        <p className="bad" role="alert">
          {inPlainSight(failure)}
        </p>
      )}
    </div>
  );
}

export function ReviewersTrouble({ controller }: { controller: ReviewController }): ReactElement | null {
  const { number, trouble } = useStore(controller.store, (state) => state.onForge) ?? {};
  const [isTrying, setTrying] = useState(false);
  if (!trouble) return null;
  const tryAgain = (): void => {
    setTrying(true);
    void controller.reviewers.refresh().then(() => setTrying(false));
  };
  return (
    <p className="view-note dim selectable">
      The comments on #{number} {trouble.asOf ? `are as of ${formatTime(Date.parse(trouble.asOf))}` : 'cannot be read'}.{' '}
      {inPlainSight(trouble.message)}{' '}
      {mayAsk('reviewers.refresh') && (
        <Button kind="link" label={isTrying ? 'Trying…' : 'Try again'} disabled={isTrying} onClick={tryAgain} />
      )}
    </p>
  );
}
