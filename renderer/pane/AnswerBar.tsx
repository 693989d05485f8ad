import type { Tab } from '@shared/app-state';
import type { KeyboardEvent, ReactElement } from 'react';
import { useStore } from 'zustand';
import { formatCount } from '../ui/format';
import { AnswerContents } from './AnswerContents';
import { AnswerProgress } from './AnswerProgress';
import type { PageController } from './page-controller';
import type { PanePage } from './pages-store';

export function AnswerBar({
  tab,
  page,
  controller,
}: {
  tab: Tab;
  page: PanePage;
  controller: PageController;
}): ReactElement {
  const { opened, draft, isDraftSaved, fields, isStaged, isSending, refusal } = useStore(controller.store);
  const changed = Object.keys(draft.fields).length;
  const hasDraft = changed > 0 || draft.comments.length > 0 || draft.text.trim() !== '';
  const canSend = hasDraft || isStaged || (page.awaitsAnswer && Object.keys(fields).length > 0);
  const send = (): void => void (canSend && controller.sendFromPane());
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    send();
  };
  const summary = [
    changed > 0 && formatCount(changed, 'field'),
    draft.comments.length > 0 && formatCount(draft.comments.length, 'comment'),
    hasDraft && (isDraftSaved ? 'draft kept' : 'keeping draft'),
  ];
  return (
    <>
      {opened?.hasScripts && canSend && (isStaged || Object.keys(fields).length > 0) && (
        <section className="answer-panel" aria-label="What will be sent">
          <h3>{isStaged ? 'This page has scripts, so check its answer and send it from here' : 'What will be sent'}</h3>
          <AnswerContents content={{ action: draft.action, fields, text: '', comments: [] }} />
        </section>
      )}
      <div className="strip">
        {refusal ? (
          <span className="grow warn selectable" role="alert">
            {refusal}
          </span>
        ) : (
          <AnswerProgress tab={tab} page={page} />
        )}
        <span className="dim">{summary.filter(Boolean).join(' · ')}</span>
      </div>
      <div className="bar">
        <textarea
          className="field grow"
          rows={1}
          aria-label="Reply to this page"
          placeholder={page.awaitsAnswer ? 'Anything else?' : 'Reply to this page'}
          disabled={!opened}
          value={draft.text}
          onChange={({ target }) => controller.editDraft({ text: target.value })}
          onKeyDown={onKeyDown}
        />
        <button type="button" className="button primary send" disabled={!canSend || isSending} onClick={send}>
          Send to agent
        </button>
      </div>
    </>
  );
}
