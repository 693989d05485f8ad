import { type ChangesComment, commentsOn } from '@shared/answering';
import type { Changes, Fate } from '@shared/review';
import { type ReactElement, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { DraftMessage, Message } from '../answering/Thread';
import { Button } from '../ui/Button';
import { AgentWords } from './AgentWords';
import { ReviewerWords } from './ReviewerWords';
import type { CardReader } from './review-controller';
import { describeLines, type ReviewState } from './review-state';
import { SuggestedCode, SuggestionBox } from './Suggestion';

type ShownThread = Changes['threads'][number];

const FATES: Record<Fate, { words: string; tone: string }> = {
  changed: { words: 'these lines changed', tone: 'ok' },
  unchanged: { words: 'nothing changed here', tone: 'caution' },
  gone: { words: 'this file is gone', tone: 'ok' },
  unknown: { words: 'its snapshot has expired', tone: 'dim' },
};

/** The agent has yet to fetch the last review, or is still at work. */
export function isAwaitingAgent({ sent, changes }: ReviewState): boolean {
  return sent.some(({ stage }) => stage !== 'delivered') || Boolean(changes?.turns.some((turn) => turn.isUnderWay));
}

export function describeFate(
  { fate, file, lines, messages }: ShownThread,
  isAwaiting: boolean,
): { words: string; tone: string } {
  if (fate === 'unchanged' && messages.at(-1)?.isReply) return { words: 'unchanged', tone: 'dim' };
  if (fate === 'unchanged' && isAwaiting) return { words: 'with the agent', tone: 'dim' };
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
    <>
      <DraftMessage
        controller={controller}
        comment={comment}
        who={comment.by && `${comment.by}, kept by you`}
        about={`${comment.threadId ? 'reply' : describeLines(comment)}, not sent yet`}
        more={<SuggestionBox reader={reader} comment={comment} />}
        onDone={() => reader.finishComment()}
      />
      {!isEditing && <SuggestedCode code={comment.suggestion} />}
    </>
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
  const { words, tone } = describeFate(thread, useStore(controller.store, isAwaitingAgent));
  const own = messages.filter(({ isReply }) => !isReply);
  const again = `Still open: ${own.findLast(({ text }) => !text.startsWith('Still open: '))?.text}`;
  const actions = {
    Reply: () => controller.reply(id),
    'Ask again': leaving(reader, () => controller.reply(id, again)),
    Resolve: leaving(reader, () => controller.act('review.resolve', { threadId: id, isResolved: true })),
  };
  return (
    <>
      {messages.map((message) => {
        const { by, round, text, isReply, suggestion } = message;
        const about = (
          <>
            {isReply ? 'reply' : `round ${round}`}
            {message === own.at(-1) && (
              <>
                {' '}
                · <span className={tone}>{words}</span>
              </>
            )}
          </>
        );
        return (
          <Message
            key={`${round} ${isReply} ${text}`}
            who={isReply ? by : by ? `${by}, kept by you` : 'You'}
            about={about}
          >
            {isReply ? <AgentWords text={text} sessionId={controller.id} /> : text && <p>{text}</p>}
            <SuggestedCode code={suggestion} />
          </Message>
        );
      })}
      {(fate === 'gone' || fate === 'unknown') && quote && <pre className="dim">{quote}</pre>}
      {reply ? (
        <DraftWords reader={reader} comment={reply} />
      ) : (
        <footer className="row card-actions">
          {Object.entries(actions).map(([label, act]) => (
            <Button key={label} label={label} onClick={act} />
          ))}
        </footer>
      )}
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
