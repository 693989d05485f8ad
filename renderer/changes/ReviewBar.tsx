import { hasWords } from '@shared/answering';
import type { Tab } from '@shared/app-state';
import type { Changes } from '@shared/review';
import { describeConflict } from '@shared/task';
import type { ComponentProps, ReactElement } from 'react';
import { useStore } from 'zustand';
import { AnswerBar } from '../answering/AnswerBar';
import { sendFrom } from '../answering/Recipient';
import { isPhone, mayAsk } from '../base/bridge';
import { Button } from '../ui/Button';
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
    <Button kind="link" label={label} title={title} onClick={({ detail }) => detail < 2 && run()} />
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

/** The props of a view on which images can be dropped for the review. */
export function takesImagesFor(controller: ReviewController): Pick<ComponentProps<'section'>, 'onDragOver' | 'onDrop'> {
  return {
    onDragOver: (event) => event.dataTransfer.types.includes('Files') && event.preventDefault(),
    onDrop(event) {
      if (event.dataTransfer.files.length === 0) return;
      event.preventDefault();
      void controller.attach([...event.dataTransfer.files]);
    },
  };
}

export function ReviewBar({ tab, controller }: { tab: Tab; controller: ReviewController }): ReactElement {
  const { changes, diff, draft, isLoaded, isSending } = useStore(controller.store);
  const files = diff?.againstBase ?? [];
  const viewed = files.filter((file) => isViewed(changes?.viewed, file)).length;
  const isWhole = changes?.scope.since === 'base' || changes?.scope.since === 'review';
  const hasUnreviewed = Boolean(diff?.files.length) && isWhole && !changes?.isReviewed;
  // The count is of all the changes, which misleads beside fewer files and no list of the rest.
  const isCountClear = !isPhone || diff?.files.length === files.length;
  const progress = files.length > 0 && isCountClear && (
    <span className="dim">
      {viewed} of {formatCount(files.length, 'file')} viewed
    </span>
  );
  const notes = (
    <>
      {changes && mayAsk('writes.undo') && <Reverts controller={controller} changes={changes} />}
      {tab.conflicts.map((conflict) => (
        <span key={conflict.other} className={`selectable ${conflict.overlaps ? 'dim' : 'caution'}`}>
          {describeConflict(conflict)}
        </span>
      ))}
    </>
  );
  const markReviewed = !hasWords(draft) && hasUnreviewed && (
    <button
      type="button"
      className="button send"
      title="Ends this round, and tells the agent nothing"
      disabled={!isLoaded || isSending}
      onClick={() => void controller.sendTo(tab.recipientId ?? tab.id)}
    >
      Mark as reviewed
    </button>
  );
  return (
    <AnswerBar
      tab={tab}
      controller={controller}
      placeholder={isPhone ? 'Tap a line, or write here' : 'Anything else? Paste an image to attach it'}
      isReady={changes !== undefined}
      onSend={() => sendFrom(tab, (to) => controller.sendTo(to))}
      before={progress}
      after={notes}
      buttons={markReviewed}
    />
  );
}
