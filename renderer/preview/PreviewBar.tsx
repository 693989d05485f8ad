import type { Tab } from '@shared/app-state';
import { type ReactElement, useState } from 'react';
import { useStore } from 'zustand';
import { ReplyBox } from '../answering/Boxes';
import { DeliveryStage } from '../answering/DeliveryStage';
import { DraftImages } from '../answering/DraftImages';
import { act } from '../base/failures';
import { formatCount } from '../ui/format';
import type { PreviewController } from './preview-controller';

function Errors({ controller }: { controller: PreviewController }): ReactElement {
  const errors = useStore(controller.store, ({ status }) => status.errors);
  return (
    <section className="answer-panel" aria-label="Errors">
      <h3>
        Since your last answer
        <button
          type="button"
          className="link"
          onClick={() => act('previewView.act', { id: controller.id, action: 'clearErrors' })}
        >
          Clear
        </button>
      </h3>
      {errors.map(({ text, url, count }) => (
        <p key={`${url} ${text}`} className="preview-error selectable">
          <code>{text}</code>{' '}
          <span className="dim">{[url, count > 1 && `${count} times`].filter(Boolean).join(' · ')}</span>
        </p>
      ))}
    </section>
  );
}

export function PreviewBar({ tab, controller }: { tab: Tab; controller: PreviewController }): ReactElement {
  const { draft, status, frozen, editing, refusal, sendsErrors, isLoaded, isDraftSaved, isSending, attaching } =
    useStore(controller.store);
  const [showsErrors, setShowsErrors] = useState(false);
  const errors = status.errors.reduce((sum, { count }) => sum + count, 0);
  const comments = draft.comments.filter(({ text }) => text.trim()).length;
  const hasDraft = comments > 0 || draft.text.trim() !== '' || draft.images.length > 0;
  const canSend = (hasDraft || (errors > 0 && sendsErrors)) && isLoaded && !isSending && attaching === 0;
  const send = (): void => void (canSend && controller.send());
  const note = refusal ?? status.note;
  return (
    <>
      <DraftImages editor={controller} />
      {showsErrors && errors > 0 && <Errors controller={controller} />}
      <div className="strip">
        {note ? (
          <span className="grow warn selectable" role="alert">
            {note}
          </span>
        ) : frozen && editing === undefined ? (
          <span className="grow clip dim">Click an element or drag a region; or use the arrows and Enter.</span>
        ) : tab.preview?.sent ? (
          <DeliveryStage tab={tab} {...tab.preview.sent} />
        ) : (
          <span className="grow" />
        )}
        {errors > 0 && (
          <span className="row">
            <button
              type="button"
              className="link bad"
              aria-expanded={showsErrors}
              onClick={() => setShowsErrors(!showsErrors)}
            >
              {formatCount(errors, 'error')}
            </button>
            <label className="row dim">
              <input
                type="checkbox"
                checked={sendsErrors}
                onChange={({ target }) => controller.set({ sendsErrors: target.checked })}
              />
              Send along
            </label>
          </span>
        )}
        {hasDraft && !frozen && (
          <span className="dim">
            {[comments > 0 && formatCount(comments, 'comment'), isDraftSaved && 'draft kept']
              .filter(Boolean)
              .join(' · ')}
          </span>
        )}
      </div>
      <div className="bar answer-bar">
        <ReplyBox editor={controller} placeholder="Anything else?" disabled={!isLoaded || isSending} onSend={send} />
        <button type="button" className="button primary send" disabled={!canSend} onClick={send}>
          Send to agent
        </button>
      </div>
    </>
  );
}
