import { commentsOn } from '@shared/answering';
import type { Tab } from '@shared/app-state';
import { type ReactElement, useState } from 'react';
import { useStore } from 'zustand';
import { AnswerBar } from '../answering/AnswerBar';
import { sendFrom } from '../answering/Recipient';
import { CommentList } from '../answering/Thread';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { formatCount } from '../ui/format';
import type { PreviewController } from './preview-controller';

function Errors({ controller }: { controller: PreviewController }): ReactElement {
  const errors = useStore(controller.store, ({ status }) => status.errors);
  return (
    <section className="answer-panel" aria-label="Errors">
      <h3>
        Since your last answer
        <Button
          kind="link"
          label="Clear"
          onClick={() => act('previewView.act', { id: controller.id, action: 'clearErrors' })}
        />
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
  const { draft, status, frozen, editing, sendsErrors, note = status.note } = useStore(controller.store);
  const [showsErrors, setShowsErrors] = useState(false);
  const errors = status.errors.reduce((sum, { count }) => sum + count, 0);
  const hint = frozen && editing === undefined && (
    <span className="grow dim">Click or drag, or use the arrows and Enter.</span>
  );
  const warning = note && (
    <span className="grow warn selectable" role="alert">
      {note}
    </span>
  );
  const errorCount = errors > 0 && (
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
  );
  return (
    <AnswerBar
      tab={tab}
      controller={controller}
      placeholder="Anything else?"
      isReady
      hasMore={errors > 0 && sendsErrors}
      onSend={() => sendFrom(tab, (to) => controller.sendTo(to))}
      status={warning || hint}
      after={errorCount}
    >
      <CommentList
        controller={controller}
        comments={commentsOn(draft, 'preview')}
        isBoxElsewhere={frozen !== undefined}
        onEdit={({ id }) => controller.set({ editing: id, frozen: undefined })}
      />
      {showsErrors && errors > 0 && <Errors controller={controller} />}
    </AnswerBar>
  );
}
