// The parts of a comment thread, wherever it stands: in the changes, or under a page or a preview.

import { type Comment, hasText } from '@shared/answering';
import type { AnswerContent } from '@shared/page';
import { describePoint } from '@shared/point';
import { memo, type ReactElement, type ReactNode, useCallback, useLayoutEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { Button } from '../ui/Button';
import { lastSegment } from '../ui/format';
import { previewOf } from '../ui/text-size';
import type { AnswerController } from './answer-controller';
import { CommentBox } from './Boxes';
import { StoredImage } from './Picture';

/** What a comment points at, in a few words. */
export function describeAnchor(
  comment: Omit<Partial<AnswerContent['comments'][number]>, 'text'>,
  shownRevision?: number,
): string {
  const { file, line, endLine, quote = '', revision, point, url } = comment;
  const lines = line ? `:${line}${endLine && endLine !== line ? `–${endLine}` : ''}` : '';
  if (url)
    return [url.replace(/^\w+:\/\/[^/]*/, ''), quote, file && lastSegment(file) + lines].filter(Boolean).join(' · ');
  const where = revision && revision !== shownRevision ? `Revision ${revision} · ` : '';
  if (point) return `${where}${previewOf(quote)}, ${describePoint(point)}`;
  return where + (file || line ? previewOf(file ?? '') + lines : `“${previewOf(quote)}”`);
}

interface MessageProps {
  who: ReactNode;
  about: ReactNode;
  /** By their labels. */
  actions?: Record<string, () => void>;
  /** Follows each action's label in its accessible name. */
  name?: string;
  children: ReactNode;
}

export function Message({ who, about, actions = {}, name, children }: MessageProps): ReactElement {
  return (
    <div className="thread-message selectable">
      <header className="row">
        <span className="grow">
          <b>{who}</b>
          <span className="dim"> · {about}</span>
        </span>
        <span className="row">
          {Object.entries(actions).map(([label, act]) => (
            <Button key={label} label={label} aria-label={name && `${label} ${name}`} onClick={act} />
          ))}
        </span>
      </header>
      {children}
    </div>
  );
}

interface DraftProps extends Partial<Pick<MessageProps, 'who' | 'name'>> {
  controller: AnswerController;
  comment: Comment;
  about: string;
  /** More to fill in, under its box. */
  more?: ReactNode;
  onEdit?(): void;
  onDone?(): void;
}

/** A comment that has not been sent, with its box while that is open. */
export function DraftMessage({
  controller,
  comment,
  who = 'You',
  more,
  onEdit,
  onDone,
  ...rest
}: DraftProps): ReactElement {
  const isEditing = useStore(controller.store, ({ editing }) => editing === comment.id);
  const actions = {
    Edit: onEdit ?? (() => controller.set({ editing: comment.id })),
    Remove(): void {
      controller.tidyComments(comment.id);
      onDone?.();
    },
  };
  return (
    <Message {...rest} who={who} actions={isEditing ? {} : actions}>
      {isEditing ? (
        <CommentBox controller={controller} comment={comment} onDone={onDone}>
          {more}
        </CommentBox>
      ) : (
        <p>{comment.text}</p>
      )}
    </Message>
  );
}

interface ListProps {
  controller: AnswerController;
  comments: Comment[];
  /** The box that is open stands at what it points to, and not in this list. */
  isBoxElsewhere: boolean;
  shownRevision?: number;
  onEdit(comment: Comment): void;
}

const ListedComment = memo(function ListedComment({
  controller,
  comment,
  number,
  shownRevision,
  onEdit,
}: Omit<ListProps, 'comments' | 'isBoxElsewhere'> & { comment: Comment; number: number }): ReactElement {
  return (
    <li className="row">
      <span className="count">{number}</span>
      {comment.on === 'preview' && comment.image && (
        <StoredImage controller={controller} path={comment.image} name="Screenshot" />
      )}
      <DraftMessage
        controller={controller}
        comment={comment}
        name={`comment ${number}`}
        about={`not sent yet · ${describeAnchor(comment, shownRevision)}`}
        onEdit={() => onEdit(comment)}
      />
    </li>
  );
});

/** Numbered as their pins are. */
export function CommentList({
  controller,
  comments,
  isBoxElsewhere,
  shownRevision,
  onEdit,
}: ListProps): ReactElement | null {
  const editing = useStore(controller.store, (state) => state.editing);
  // The rows get one lasting function, or each key would draw them all again.
  const latestOnEdit = useRef(onEdit);
  useLayoutEffect(() => {
    latestOnEdit.current = onEdit;
  });
  const edit = useCallback((comment: Comment) => latestOnEdit.current(comment), []);
  const isListed = (comment: Comment): boolean => (comment.id === editing ? !isBoxElsewhere : hasText(comment));
  if (!comments.some(isListed)) return null;
  return (
    <ol className="answer-panel comment-list" aria-label="Comments">
      {comments.map(
        (comment, at) =>
          isListed(comment) && (
            <ListedComment
              key={comment.id}
              controller={controller}
              comment={comment}
              number={at + 1}
              shownRevision={shownRevision}
              onEdit={edit}
            />
          ),
      )}
    </ol>
  );
}
