import type { Tab } from '@shared/app-state';
import type { Changes } from '@shared/review';
import { describeConflict } from '@shared/task';
import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { ReplyBox } from '../answering/Boxes';
import { DeliveryStage } from '../answering/DeliveryStage';
import { DraftImages } from '../answering/DraftImages';
import { formatCount } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import type { ReviewController } from './review-controller';
import { isViewed } from './review-state';

function Reverts({
  controller,
  changes,
}: {
  controller: ReviewController;
  changes: Omit<Changes, 'diff'>;
}): ReactElement | null {
  const { reverted, undone } = changes;
  if (!reverted && !undone) return null;
  // Another button may take this one's place between the two clicks of a double click.
  const link = (label: string, run: () => void, title?: string): ReactElement => (
    <button type="button" className="link" title={title} onClick={({ detail }) => detail < 2 && run()}>
      {label}
    </button>
  );
  return (
    <span className="row">
      {undone && <span className="clip">Restored {inPlainSight(undone.subject)}</span>}
      {undone && link('Redo', () => controller.reverse('writes.redo'), `Revert ${undone.subject} again`)}
      {reverted && <span className="clip">Reverted {inPlainSight(reverted.subject)}</span>}
      {reverted && link('Undo', () => controller.reverse('writes.undo'))}
      {link('Dismiss', () => void controller.act('review.dismissReverts', {}), 'They stay in "Undo history…"')}
    </span>
  );
}

export function ReviewBar({ tab, controller }: { tab: Tab; controller: ReviewController }): ReactElement {
  const { changes, diff, draft, isDraftSaved, isSending, attaching, refusal } = useStore(controller.store);
  const comments = draft.comments.filter(({ text }) => text.trim()).length;
  const hasDraft = comments > 0 || draft.text.trim() !== '' || draft.images.length > 0;
  const isReady = changes !== undefined && !isSending && attaching === 0;
  const files = diff?.againstBase ?? [];
  const viewed = files.filter((file) => isViewed(changes?.viewed, file)).length;
  const hasUnreviewed = Boolean(diff?.files.length) && changes?.scope.since !== 'turn' && !changes?.isReviewed;
  const send = (): void => void (hasDraft && isReady && controller.send());
  const summary = [
    comments > 0 && formatCount(comments, 'comment'),
    hasDraft && (isDraftSaved ? 'draft kept' : 'keeping draft'),
  ];
  return (
    <>
      <DraftImages editor={controller} />
      <div className="strip">
        {files.length > 0 && (
          <span className="dim">
            {viewed} of {formatCount(files.length, 'file')} viewed
          </span>
        )}
        {refusal ? (
          <span className="grow warn selectable" role="alert">
            {refusal}
          </span>
        ) : changes?.sent ? (
          <DeliveryStage tab={tab} {...changes.sent} />
        ) : (
          <span className="grow" />
        )}
        {changes && <Reverts controller={controller} changes={changes} />}
        {hasDraft && <span className="dim">{summary.filter(Boolean).join(' · ')}</span>}
        {tab.conflicts.map((conflict) => (
          <span key={conflict.other} className="bad selectable">
            {describeConflict(conflict)}
          </span>
        ))}
      </div>
      <div className="bar answer-bar">
        <ReplyBox
          editor={controller}
          placeholder="Anything else? Paste an image to attach it"
          disabled={!changes}
          onSend={send}
        />
        {!hasDraft && hasUnreviewed && (
          <button
            type="button"
            className="button send"
            title="Ends this round, and tells the agent nothing"
            disabled={!isReady}
            onClick={() => void controller.send()}
          >
            Mark as reviewed
          </button>
        )}
        <button type="button" className="button primary send" disabled={!hasDraft || !isReady} onClick={send}>
          Send to agent
        </button>
      </div>
    </>
  );
}
