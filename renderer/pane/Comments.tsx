import type { Draft } from '@shared/page';
import { Pencil, X } from 'lucide-react';
import { memo, type ReactElement, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { CommentBox } from '../answering/Boxes';
import { showPins } from '../answering/DraftImages';
import { usePaneView } from '../base/pane-view';
import { IconButton } from '../ui/IconButton';
import { previewOf } from '../ui/text-size';
import { placeOf } from './AnswerContents';
import type { PageController } from './page-controller';

const EDITOR_HEIGHT = 132;

/** Drawn outside the frame, so that the page can neither read nor write a comment. */
export function CommentEditor({ controller }: { controller: PageController }): ReactElement | null {
  const { editing, draft, opened } = useStore(controller.store);
  const zoom = usePaneView((view) => view.zoom);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => void (editing && box.current?.focus()), [editing]);
  const comment = editing && draft.comments[editing.index];
  if (!editing || !comment) return null;

  const [below, above] = [editing.bottom * zoom + 8, editing.top * zoom - EDITOR_HEIGHT - 8];
  const fitsBelow = below + EDITOR_HEIGHT < (controller.link.frame?.parentElement?.clientHeight ?? 0);
  return (
    <div
      className="comment-editor"
      style={{ top: `clamp(8px, ${fitsBelow ? below : above}px, 100% - ${EDITOR_HEIGHT + 8}px)` }}
    >
      <p className="row dim">
        <span className="count">{editing.index + 1}</span>
        <span className="clip">{placeOf(comment, opened?.revision)}</span>
      </p>
      <CommentBox ref={box} editor={controller} index={editing.index} onDone={() => controller.link.frame?.focus()} />
    </div>
  );
}

interface RowProps {
  controller: PageController;
  comment: Draft['comments'][number];
  index: number;
}

/** A key changes one comment, so the others are not drawn again. */
const CommentRow = memo(function CommentRow({ controller, comment, index }: RowProps): ReactElement {
  const revision = useStore(controller.store, (state) => state.opened?.revision);
  const edit = (): void => {
    controller.link.tell({ type: 'reveal', index });
    if (comment.image) showPins(controller, comment.image);
    else controller.editComment(index, { top: Number.MAX_SAFE_INTEGER, bottom: Number.MAX_SAFE_INTEGER });
  };
  return (
    <li className="row">
      <span className="count">{index + 1}</span>
      <span className="dim clip comment-place">{placeOf(comment, revision)}</span>
      <span className="grow clip">{previewOf(comment.text)}</span>
      <IconButton label={`Edit comment ${index + 1}`} icon={Pencil} onClick={edit} />
      <IconButton label={`Remove comment ${index + 1}`} icon={X} onClick={() => controller.tidyComments(index)} />
    </li>
  );
});

export function CommentList({ controller }: { controller: PageController }): ReactElement | null {
  const comments = useStore(controller.store, (state) => state.draft.comments);
  if (!comments.some(({ text }) => text.trim())) return null;
  return (
    <ul className="answer-panel comment-list" aria-label="Comments">
      {comments.map(
        (comment, index) =>
          comment.text.trim() && <CommentRow key={index} controller={controller} comment={comment} index={index} />,
      )}
    </ul>
  );
}
