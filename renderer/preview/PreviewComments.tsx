import type { Tab } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import type { Draft } from '@shared/page';
import { X } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { CommentBox } from '../answering/Boxes';
import { StoredImage } from '../answering/StoredImage';
import { request } from '../base/bridge';
import { lastSegment } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { asPicture, crop } from './crop';
import { Picture } from './Picture';
import type { PreviewController } from './preview-controller';

/** For a hot reload to arrive. */
const SETTLE_MS = 700;

type Comment = Draft['comments'][number];

function Place({ comment: { url = '', quote, file, line } }: { comment: Comment }): ReactElement {
  const { pathname = '', search = '', hash = '' } = URL.parse(url) ?? {};
  const parts = [pathname + search + hash, quote, file && lastSegment(file) + (line ? `:${line}` : '')];
  return (
    <span className="clip dim" title={[url, file].filter(Boolean).join('\n')}>
      {parts.filter(Boolean).join(' · ')}
    </span>
  );
}

function Screenshot({
  controller,
  path,
  name,
}: {
  controller: PreviewController;
  path?: string;
  name: string;
}): ReactElement | null {
  return path ? <StoredImage id={path} name={name} read={() => controller.readImage(path)} /> : null;
}

function Editor({ controller, index }: { controller: PreviewController; index: number }): ReactElement {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);
  return (
    <div className="grow pin-editor">
      <CommentBox ref={box} editor={controller} index={index} onDone={() => {}} />
    </div>
  );
}

export function DraftComments({ controller }: { controller: PreviewController }): ReactElement | null {
  const { draft, editing, frozen } = useStore(controller.store);
  // The one that is being written comes when it is done, since a new row would move the picture under its box.
  const pins = draft.comments.flatMap((comment, index) =>
    comment.url && !(frozen && index === editing) ? { comment, index } : [],
  );
  if (pins.length === 0) return null;
  return (
    <ol className="answer-panel pins" aria-label="Comments">
      {pins.map(({ comment, index }, at) => (
        <li key={index} className="row">
          <span className="count">{at + 1}</span>
          <Screenshot controller={controller} path={comment.image} name="Screenshot" />
          {index === editing ? (
            <Editor controller={controller} index={index} />
          ) : (
            <button
              type="button"
              className="grow pin-words"
              title="Edit"
              onClick={() => controller.set({ editing: index, frozen: undefined })}
            >
              <span className="clip">{comment.text}</span>
              <Place comment={comment} />
            </button>
          )}
          <IconButton label={`Remove comment ${at + 1}`} icon={X} onClick={() => controller.tidyComments(index)} />
        </li>
      ))}
    </ol>
  );
}

/** For each comment, its element as it is after `turn`, or why there is no picture. */
function useAfters(id: string, comments: Comment[] | undefined, turn: string | undefined): (Blob | string)[] {
  const [afters, setAfters] = useState<{ of?: Comment[]; pictures: (Blob | string)[] }>({ pictures: [] });
  useEffect(() => {
    if (!turn || !comments) return;
    let isWanted = true;
    const afterOf = async ({ url = '', selector, quote, region }: Comment): Promise<Blob | string> => {
      const found = await request('previewView.pictureWith', { id, pin: { url, selector, quote, region } });
      return found ? crop(asPicture(found.picture), found.rect, found.width) : 'It is no longer there.';
    };
    const take = async (): Promise<void> => {
      const pictures: (Blob | string)[] = [];
      for (const comment of comments) {
        if (isWanted) pictures.push(await afterOf(comment).catch(messageOf));
        if (isWanted) setAfters({ of: comments, pictures: [...pictures] });
      }
    };
    const timer = setTimeout(() => void take(), SETTLE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [id, comments, turn]);
  return afters.of === comments ? afters.pictures : [];
}

/** The last answer's comments, each with its element before and after the agent's turn. */
export function SentComments({ tab, controller }: { tab: Tab; controller: PreviewController }): ReactElement | null {
  const sent = useStore(controller.store, (state) => state.sent);
  const isShown = useStore(controller.store, ({ status }) => status.condition === 'shown');
  const isOver =
    tab.preview?.sent?.stage === 'delivered' && tab.state === 'idle' && (tab.since ?? '') > (sent?.at ?? '');
  const afters = useAfters(tab.id, sent?.comments, (isOver && isShown && tab.since) || undefined);
  if (!sent?.comments.length || afters.length === 0) return null;
  return (
    <section className="answer-panel outcomes" aria-label="Before and after">
      <h3 className="row">
        <span className="grow">Before and after</span>
        <IconButton label="Done with these" icon={X} onClick={() => controller.forgetSent()} />
      </h3>
      {sent.comments.map((comment, at) => {
        const after = afters[at] ?? 'Looking…';
        return (
          <article key={String(at)}>
            <p className="pin-words">
              <span className="selectable">{comment.text}</span>
              <Place comment={comment} />
            </p>
            <div>
              {comment.image ? (
                <Screenshot controller={controller} path={comment.image} name="Before" />
              ) : (
                <span className="dim">No screenshot.</span>
              )}
            </div>
            <div>
              {typeof after === 'string' ? (
                <span className="dim">{after}</span>
              ) : (
                <Picture picture={after} name="After" />
              )}
            </div>
          </article>
        );
      })}
    </section>
  );
}
