import type { Changes, Fate, ReviewComment } from '@shared/review';
import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { CommentBox } from '../answering/Boxes';
import type { DiffReader } from './diff-reader';

type ShownThread = Changes['threads'][number];

const FATES: Record<Fate, { words: string; tone: string }> = {
  changed: { words: 'these lines changed', tone: 'ok' },
  unchanged: { words: 'nothing changed here', tone: 'bad' },
  gone: { words: 'this file is gone', tone: 'ok' },
  unknown: { words: 'its snapshot has expired', tone: 'dim' },
};

export function describeFate({ fate, file, lines }: ShownThread): { words: string; tone: string } {
  const words = fate !== 'changed' || lines ? FATES[fate].words : file ? 'this file changed' : 'files changed since';
  return { ...FATES[fate], words };
}

function Action({ children, onClick }: { children: string; onClick(): void }): ReactElement {
  return (
    <button type="button" className="button" onClick={onClick}>
      {children}
    </button>
  );
}

function Heading({ who, about, children }: { who: string; about: ReactNode; children?: ReactNode }): ReactElement {
  return (
    <header className="row">
      <span className="grow">
        <b>{who}</b>
        <span className="dim"> · {about}</span>
      </span>
      <span className="row">{children}</span>
    </header>
  );
}

function linesIn({ file, line, endLine = line }: ReviewComment): string {
  return line ? (line === endLine ? `line ${line}` : `lines ${line}–${endLine}`) : file ? 'this file' : 'the whole';
}

function DraftWords({ reader, comment }: { reader: DiffReader; comment: ReviewComment }): ReactElement {
  const { controller } = reader;
  const isEditing = useStore(controller.store, ({ editing }) => editing === comment.id);
  const index = useStore(controller.store, ({ draft }) => draft.comments.indexOf(comment));
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!isEditing) return;
    box.current?.focus({ preventScroll: true });
    box.current?.parentElement?.scrollIntoView({ block: 'nearest' });
    box.current?.setSelectionRange(Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
    controller.boxOnShow = comment.id;
    controller.lastBox = comment.id;
    return () => {
      if (controller.boxOnShow === comment.id) controller.boxOnShow = undefined;
    };
  }, [isEditing, controller, comment.id]);
  const remove = (): void => {
    controller.tidyComments(index);
    reader.focus();
  };
  const about = comment.threadId ? 'reply, not sent yet' : `${linesIn(comment)}, not sent yet`;
  return (
    <>
      <Heading who={comment.by ? `${comment.by}, kept by you` : 'You'} about={about}>
        {!isEditing && <Action onClick={() => controller.set({ editing: comment.id })}>Edit</Action>}
        {!isEditing && <Action onClick={remove}>Remove</Action>}
      </Heading>
      {isEditing ? (
        <CommentBox ref={box} editor={controller} index={index} onDone={() => reader.finishComment()} />
      ) : (
        <p>{comment.text}</p>
      )}
    </>
  );
}

function ThreadWords({ reader, thread }: { reader: DiffReader; thread: ShownThread }): ReactElement {
  const { controller } = reader;
  const reply = useStore(controller.store, ({ draft }) =>
    draft.comments.find(({ threadId }) => threadId === thread.id),
  );
  const { id, messages, fate, quote } = thread;
  const { words, tone } = describeFate(thread);
  const then = (action: () => unknown) => (): void => {
    reader.focus();
    action();
  };
  return (
    <>
      {messages.map((message) => (
        <div key={`${message.round} ${message.text}`}>
          {message === messages.at(-1) ? (
            <Heading
              who={message.by ?? 'You'}
              about={
                <>
                  round {message.round} · <span className={tone}>{words}</span>
                </>
              }
            >
              {!reply && <Action onClick={() => controller.reply(id)}>Reply</Action>}
              {!reply && (
                <Action
                  onClick={then(() =>
                    controller.reply(
                      id,
                      `Still open: ${messages.findLast(({ text }) => !text.startsWith('Still open: '))?.text}`,
                    ),
                  )}
                >
                  Ask again
                </Action>
              )}
              {!reply && (
                <Action onClick={then(() => controller.act('review.resolve', { threadId: id, isResolved: true }))}>
                  Resolve
                </Action>
              )}
            </Heading>
          ) : (
            <Heading who={message.by ?? 'You'} about={`round ${message.round}`} />
          )}
          <p>{message.text}</p>
        </div>
      ))}
      {(fate === 'gone' || fate === 'unknown') && quote && <pre className="dim">{quote}</pre>}
      {reply && <DraftWords reader={reader} comment={reply} />}
    </>
  );
}

function FindingWords({ reader, finding }: { reader: DiffReader; finding: ReviewComment }): ReactElement {
  const settle = (isKept: boolean) => (): void => {
    reader.focus();
    reader.controller.settleFinding(finding, isKept);
  };
  return (
    <>
      <Heading who={finding.by ?? ''} about="second opinion, sent only if you keep it">
        <Action onClick={settle(true)}>Keep</Action>
        <Action onClick={settle(false)}>Drop</Action>
      </Heading>
      <p>{finding.text}</p>
    </>
  );
}

/** A thread from an earlier round, another agent's finding, or a comment of the draft. */
export function CommentCard({ reader, id }: { reader: DiffReader; id: string }): ReactElement {
  const { store, set } = reader.controller;
  const thread = useStore(store, ({ changes }) => changes?.threads.find((each) => each.id === id));
  const finding = useStore(store, ({ changes }) => changes?.findings.find((each) => each.id === id));
  const comment = useStore(store, ({ draft }) => draft.comments.find((each) => each.id === id));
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
      data-kind={thread ? 'thread' : finding ? 'finding' : 'draft'}
    >
      {thread && <ThreadWords reader={reader} thread={thread} />}
      {finding && <FindingWords reader={reader} finding={finding} />}
      {comment && !thread && <DraftWords reader={reader} comment={comment} />}
    </article>
  );
}
