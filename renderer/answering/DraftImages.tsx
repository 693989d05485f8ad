import { LIMITS } from '@shared/limits';
import type { Draft } from '@shared/page';
import { describePoint, pointAt } from '@shared/point';
import { X } from 'lucide-react';
import { type MouseEvent, type ReactElement, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { IconButton } from '../ui/IconButton';
import type { DraftEditor } from './draft-editor';
import { StoredImage } from './StoredImage';

function PinDialog({ editor, image }: { editor: DraftEditor; image: Draft['images'][number] }): ReactElement {
  const comments = useStore(editor.store, (state) => state.draft.comments);
  const pins = comments.flatMap(({ image: path, point, text }, index) =>
    path === image.path && point ? { index, point, text } : [],
  );
  const last = useRef<HTMLInputElement>(null);
  useEffect(() => void (comments.at(-1)?.text === '' && last.current?.focus()), [comments]);
  const pin = ({ currentTarget, clientX, clientY, detail }: MouseEvent): void => {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    // A key has no place, so its pin is in the middle.
    const point = detail === 0 ? pointAt(0.5, 0.5) : pointAt((clientX - left) / width, (clientY - top) / height);
    editor.addComment({ quote: image.name, selector: '', image: image.path, point });
  };
  const close = (): void => {
    editor.tidyComments();
    closeDialog();
  };
  return (
    <Dialog title={image.name} className="pin-dialog" onDismiss={close}>
      <button type="button" className="pin-board" aria-label="Pin a comment on the image" data-repeats onClick={pin}>
        <StoredImage id={image.path} name={image.name} read={() => editor.readImage(image.path)} />
        {pins.map(({ index, point }, at) => (
          <span key={index} className="count" style={{ left: `${point.x * 100}%`, top: `${point.y * 100}%` }}>
            {at + 1}
          </span>
        ))}
      </button>
      {pins.map(({ index, point, text }, at) => (
        <div key={index} className="row">
          <span className="count">{at + 1}</span>
          <input
            ref={at === pins.length - 1 ? last : undefined}
            className="field grow"
            aria-label={`Comment at ${describePoint(point)}`}
            placeholder="Comment"
            maxLength={LIMITS.fieldCharacters}
            value={text}
            onChange={({ target }) => editor.writeComment(index, target.value)}
          />
          <IconButton label={`Remove pin ${at + 1}`} icon={X} onClick={() => editor.tidyComments(index)} />
        </div>
      ))}
      <footer className="row">
        <span className="grow dim">Click a point to comment on it.</span>
        <button type="button" className="button primary" onClick={close}>
          Done
        </button>
      </footer>
    </Dialog>
  );
}

export function showPins(editor: DraftEditor, path: string): void {
  const image = editor.store.getState().draft.images.find((each) => each.path === path);
  if (image) showDialog(<PinDialog editor={editor} image={image} />);
}

/** The images that will go with the answer. */
export function DraftImages({ editor }: { editor: DraftEditor }): ReactElement | null {
  const { images, comments } = useStore(editor.store, (state) => state.draft);
  if (images.length === 0) return null;
  return (
    <ul className="answer-panel thumbnails" aria-label="Images">
      {images.map(({ path, name }) => {
        const pins = comments.filter(({ image }) => image === path).length;
        return (
          <li key={path}>
            <button type="button" title={`${name}: pin a comment`} onClick={() => showPins(editor, path)}>
              <StoredImage id={path} name={name} read={() => editor.readImage(path)} />
              {pins > 0 && <span className="count">{pins}</span>}
            </button>
            <IconButton label={`Remove ${name}`} icon={X} onClick={() => editor.removeImage(path)} />
          </li>
        );
      })}
    </ul>
  );
}
