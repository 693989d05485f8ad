import type { Tab } from '@shared/app-state';
import { messageOf } from '@shared/errors';
import type { AnswerContent } from '@shared/page';
import { X } from 'lucide-react';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { useHolder } from '../answering/DeliveryStage';
import { Picture, StoredImage } from '../answering/Picture';
import { describeAnchor } from '../answering/Thread';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { IconButton } from '../ui/IconButton';
import { asPicture, crop } from './crop';
import type { PreviewController } from './preview-controller';

/** For a hot reload to arrive. */
const SETTLE_MS = 700;

type Comment = AnswerContent['comments'][number];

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
export function Outcomes({ tab, controller }: { tab: Tab; controller: PreviewController }): ReactElement | null {
  const sent = useStore(controller.store, (state) => state.sent.at(-1));
  const isShown = useStore(controller.store, ({ status }) => status.condition === 'shown');
  const { state, since } = useHolder(tab, sent) ?? tab;
  const answer = sent?.answer.id === tab.preview?.dismissed ? undefined : sent?.answer;
  const comments = useMemo(() => answer?.comments.filter(({ url }) => url), [answer]);
  const isOver = sent?.stage === 'delivered' && state === 'idle' && (since ?? '') > sent.answer.submittedAt;
  const afters = useAfters(tab.id, comments, (isOver && isShown && since) || undefined);
  if (!answer || afters.length === 0) return null;
  return (
    <section className="answer-panel outcomes" aria-label="Before and after">
      <h3 className="row">
        <span className="grow">Before and after</span>
        <IconButton
          label="Done with these"
          icon={X}
          onClick={() => act('previews.dismiss', { id: tab.id, answerId: answer.id })}
        />
      </h3>
      {comments?.map((comment, at) => {
        const after = afters[at] ?? 'Looking…';
        return (
          <article key={String(at)}>
            <p className="pin-words">
              <span className="selectable">{comment.text}</span>
              <span className="clip dim">{describeAnchor(comment)}</span>
            </p>
            <div>
              <p className="dim">Before</p>
              {comment.image ? (
                <StoredImage controller={controller} path={comment.image} name="Before" />
              ) : (
                <span className="dim">No screenshot.</span>
              )}
            </div>
            <div>
              <p className="dim">After</p>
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
