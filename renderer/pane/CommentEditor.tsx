import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { CommentBox } from '../answering/Boxes';
import { describeAnchor } from '../answering/Thread';
import { isPhone } from '../base/bridge';
import { usePaneView } from '../base/pane-view';
import type { PageController } from './page-controller';

const EDITOR_HEIGHT = isPhone ? 170 : 132;

/** Drawn outside the frame, so that the page can neither read nor write a comment. */
export function CommentEditor({ controller }: { controller: PageController }): ReactElement | null {
  const { editing, editorAt, draft, opened } = useStore(controller.store);
  const zoom = usePaneView((view) => view.zoom);
  const index = draft.comments.findIndex(({ id }) => id === editing);
  const comment = draft.comments[index];
  if (!editorAt || comment?.on !== 'page') return null;

  const [below, above] = [editorAt.bottom * zoom + 8, editorAt.top * zoom - EDITOR_HEIGHT - 8];
  const fitsBelow = below + EDITOR_HEIGHT < (controller.link.frame?.parentElement?.clientHeight ?? 0);
  return (
    <div
      className="comment-editor"
      style={{ top: `clamp(8px, ${fitsBelow ? below : above}px, 100% - ${EDITOR_HEIGHT + 8}px)` }}
    >
      <p className="row dim">
        <span className="count">{index + 1}</span>
        <span className="clip">{describeAnchor(comment, opened?.revision)}</span>
      </p>
      <CommentBox
        key={comment.id}
        controller={controller}
        comment={comment}
        onDone={() => controller.link.frame?.focus()}
      />
    </div>
  );
}
