import { commentsOn, type DraftImage } from '@shared/answering';
import { LIMITS } from '@shared/limits';
import { describePoint, pointAt } from '@shared/point';
import { X } from 'lucide-react';
import { type MouseEvent, type ReactElement, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { IconButton } from '../ui/IconButton';
import type { AnswerController } from './answer-controller';
import { StoredImage } from './Picture';

function PinDialog({ controller, image }: { controller: AnswerController; image: DraftImage }): ReactElement {
  const comments = useStore(controller.store, (state) => state.draft.comments);
  const pins = commentsOn({ comments }, 'image').filter((each) => each.image === image.path);
  const last = useRef<HTMLInputElement>(null);
  useEffect(() => void (comments.at(-1)?.text === '' && last.current?.focus()), [comments]);
  const pin = ({ currentTarget, clientX, clientY, detail }: MouseEvent): void => {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    // A key has no place, so its pin is in the middle.
    const point = detail === 0 ? pointAt(0.5, 0.5) : pointAt((clientX - left) / width, (clientY - top) / height);
    controller.addComment({ on: 'image', quote: image.name, image: image.path, point });
  };
  const close = (): void => {
    controller.tidyComments();
    closeDialog();
  };
  return (
    <Dialog title={image.name} className="pin-dialog" onDismiss={close}>
      <button type="button" className="pin-board" aria-label="Pin a comment on the image" data-repeats onClick={pin}>
        <StoredImage controller={controller} {...image} />
        {pins.map(({ id, point }, at) => (
          <span key={id} className="count" style={{ left: `${point.x * 100}%`, top: `${point.y * 100}%` }}>
            {at + 1}
          </span>
        ))}
      </button>
      {pins.map(({ id, point, text }, at) => (
        <div key={id} className="row">
          <span className="count">{at + 1}</span>
          <input
            ref={at === pins.length - 1 ? last : undefined}
            className="field grow"
            aria-label={`Comment at ${describePoint(point)}`}
            placeholder="Comment"
            maxLength={LIMITS.fieldCharacters}
            value={text}
            onChange={({ target }) => controller.changeComment(id, { text: target.value })}
          />
          <IconButton label={`Remove pin ${at + 1}`} icon={X} onClick={() => controller.tidyComments(id)} />
        </div>
      ))}
      <footer className="row">
        <span className="grow dim">Click a point to comment on it.</span>
        <Button kind="primary" label="Done" onClick={close} />
      </footer>
    </Dialog>
  );
}

export function showPins(controller: AnswerController, path: string): void {
  const image = controller.store.getState().draft.images.find((each) => each.path === path);
  if (image) showDialog(<PinDialog controller={controller} image={image} />);
}

/** The images that will go with the answer. */
export function DraftImages({ controller }: { controller: AnswerController }): ReactElement | null {
  const { images, comments } = useStore(controller.store, (state) => state.draft);
  if (images.length === 0) return null;
  return (
    <ul className="answer-panel thumbnails" aria-label="Images">
      {images.map(({ path, name }) => {
        const pins = commentsOn({ comments }, 'image').filter(({ image }) => image === path).length;
        return (
          <li key={path}>
            <button type="button" title={`${name}: pin a comment`} onClick={() => showPins(controller, path)}>
              <StoredImage controller={controller} path={path} name={name} />
              {pins > 0 && <span className="count">{pins}</span>}
            </button>
            <IconButton label={`Remove ${name}`} icon={X} onClick={() => controller.removeImage(path)} />
          </li>
        );
      })}
    </ul>
  );
}
