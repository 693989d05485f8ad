import { type ChangesComment, commentsOn } from '@shared/answering';
import type { Changes, Fate } from '@shared/review';
import { type ReactElement, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { DraftMessage, Message } from '../answering/Thread';
import { ReviewerWords } from './ReviewerWords';
import type { CardReader } from './review-controller';
import { describeLines } from './review-state';

type ShownThread = Changes['threads'][number];

const FATES: Record<Fate, { words: string; tone: string }> = {
  changed: { words: 'these lines changed', tone: 'ok' },
  unchanged: { words: 'nothing changed here', tone: 'caution' },
  gone: { words: 'this file is gone', tone: 'ok' },
  unknown: { words: 'its snapshot has expired', tone: 'dim' },
};

export function describeFate({ fate, file, lines }: ShownThread): { words: string; tone: string } {
  const words = fate !== 'changed' || lines ? FATES[fate].words : file ? 'this file changed' : 'files changed since';
  return { ...FATES[fate], words };
}

function DraftWords({ reader, comment }: { reader: CardReader; comment: ChangesComment }): ReactElement {
  const { controller } = reader;
  const isEditing = useStore(controller.store, ({ editing }) => editing === comment.id);
  useEffect(() => {
    if (!isEditing) return;
    controller.boxOnShow = comment.id;
    controller.lastBox = comment.id;
    return () => {
      if (controller.boxOnShow === comment.id) controller.boxOnShow = undefined;
    };
  }, [isEditing, controller, comment.id]);
  return (
    <DraftMessage
      controller={controller}
      comment={comment}
      who={comment.by && `${comment.by}, kept by you`}
      about={`${comment.threadId ? 'reply' : describeLines(comment)}, not sent yet`}
      onDone={() => reader.finishComment()}
    />
  );
}

/** The card may go with what its button does, so the keyboard goes back to the diff first. */
function leaving(reader: CardReader, action: () => unknown): () => void {
  return () => {
    reader.focus();
    action();
  };
}

function ThreadWords({ reader, thread }: { reader: CardReader; thread: ShownThread }): ReactElement {
  const { controller } = reader;
  const { id, messages, fate, quote } = thread;
  const reply = useStore(controller.store, ({ draft }) =>
    commentsOn(draft, 'changes').find(({ threadId }) => threadId === id),
  );
  const { words, tone } = describeFate(thread);
  const again = `Still open: ${messages.findLast(({ text }) => !text.startsWith('Still open: '))?.text}`;
  const actions = {
    Reply: () => controller.reply(id),
    'Ask again': leaving(reader, () => controller.reply(id, again)),
    Resolve: leaving(reader, () => controller.act('review.resolve', { threadId: id, isResolved: true })),
  };
  return (
    <>
      {messages.map(({ by, round, text }, at) => {
        const isLast = at === messages.length - 1;
        const about = (
          <>
            round {round}
            {isLast && (
              <>
                {' '}
                · <span className={tone}>{words}</span>
              </>
            )}
          </>
        );
        return (
          <Message
            key={`${round} ${text}`}
            who={by ? `${by}, kept by you` : 'You'}
            about={about}
            actions={isLast && !reply ? actions : {}}
          >
            <p>{text}</p>
          </Message>
        );
      })}
      {(fate === 'gone' || fate === 'unknown') && quote && <pre className="dim">{quote}</pre>}
      {reply && <DraftWords reader={reader} comment={reply} />}
    </>
  );
}

function FindingWords({ reader, finding }: { reader: CardReader; finding: ChangesComment }): ReactElement {
  const settle = (isKept: boolean): (() => void) =>
    leaving(reader, () => reader.controller.settleFinding(finding, isKept));
  return (
    <Message
      who={finding.by}
      about="second opinion, sent only if you keep it"
      actions={{ Keep: settle(true), Drop: settle(false) }}
    >
      <p>{finding.text}</p>
    </Message>
  );
}

/** A thread from an earlier round, another agent's finding, a reviewer's thread, or a comment of the draft. */
export function CommentCard({ reader, id }: { reader: CardReader; id: string }): ReactElement {
  const { store, set } = reader.controller;
  const thread = useStore(store, ({ changes }) => changes?.threads.find((each) => each.id === id));
  const finding = useStore(store, ({ changes }) => changes?.findings.find((each) => each.id === id));
  const comment = useStore(store, ({ draft }) => commentsOn(draft, 'changes').find((each) => each.id === id));
  const isReviewers = useStore(
    store,
    ({ onForge, replies }) => id in replies || Boolean(onForge?.threads?.some((each) => each.id === id)),
  );
  const isVisited = useStore(store, ({ visited }) => visited === id);
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isVisited) return;
    card.current?.querySelector('button')?.focus({ preventScroll: true });
    set({ visited: undefined });
  }, [isVisited, set]);
  return (
    <article
      ref={card}
      className="review-card selectable"
      data-kind={thread ? 'thread' : finding ? 'finding' : isReviewers ? 'reviewer' : 'draft'}
    >
      {thread && <ThreadWords reader={reader} thread={thread} />}
      {finding && <FindingWords reader={reader} finding={finding} />}
      {isReviewers && <ReviewerWords reader={reader} id={id} />}
      {comment && !thread && <DraftWords reader={reader} comment={comment} />}
    </article>
  );
}
