import type { Tab } from '@shared/app-state';
import { LIMITS } from '@shared/limits';
import { type KeyboardEvent, type ReactElement, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { formatCount } from '../ui/format';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import { SentAnswers } from './AnswerContents';
import { AnswerProgress } from './AnswerProgress';
import { CommentList } from './Comments';
import { AnswerPreview, UnplacedValues } from './DraftPanels';
import { OversizeReply } from './OversizeReply';
import type { PageController } from './page-controller';
import type { PanePage } from './pages-store';
import { useShownPage } from './shown-page';

export function AnswerBar({
  tab,
  page,
  controller,
}: {
  /** Absent for the welcome page. */
  tab?: Tab;
  page: PanePage;
  controller: PageController;
}): ReactElement {
  const { opened, draft, isDraftSaved, fields, answers, staged, isSending, refusal } = useStore(controller.store);
  const changed = Object.keys(draft.fields).filter((key) => Object.hasOwn(fields.covered, key)).length;
  const comments = draft.comments.filter(({ text }) => text.trim()).length;
  const hasDraft = changed > 0 || comments > 0 || draft.text.trim() !== '';
  const hasFields = Object.keys(fields.answer).length > 0;
  const canSend = hasDraft || staged !== undefined || (page.awaitsAnswer && hasFields);
  const send = (): void => void (canSend && controller.sendFromPane());
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    send();
  };
  const reply = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!opened || !useShownPage.getState().wasReplying) return;
    useShownPage.setState({ wasReplying: false });
    if (document.activeElement === document.body) reply.current?.focus();
  }, [opened]);
  const summary = [
    changed > 0 && formatCount(changed, 'field'),
    comments > 0 && formatCount(comments, 'comment'),
    hasDraft && (isDraftSaved ? 'draft kept' : 'keeping draft'),
  ];
  return (
    <>
      <SentAnswers answers={answers} page={page} />
      <CommentList controller={controller} />
      <UnplacedValues controller={controller} />
      <AnswerPreview controller={controller} canSend={canSend} />
      <OversizeReply text={draft.text} onCut={() => controller.writeReply('')} />
      <div className="strip">
        {refusal ? (
          <span className="grow warn selectable" role="alert">
            {refusal}
          </span>
        ) : tab ? (
          <AnswerProgress tab={tab} page={page} />
        ) : (
          <span className="grow" role="status">
            {answers.length > 0 && 'Saved. With an agent in a tab, it would have this now.'}
          </span>
        )}
        <span className="dim">{summary.filter(Boolean).join(' · ')}</span>
      </div>
      <div className="bar">
        <LimitedTextArea
          ref={reply}
          className="field grow reply"
          rows={1}
          aria-label="Reply to this page"
          placeholder={page.awaitsAnswer ? 'Anything else?' : 'Reply to this page'}
          disabled={!opened}
          value={draft.text}
          onChange={({ target }) => controller.writeReply(target.value)}
          limitBytes={LIMITS.answerBytes}
          onOverflow={({ bytes }) => controller.refuseText(bytes)}
          onKeyDown={onKeyDown}
        />
        <button type="button" className="button primary send" disabled={!canSend || isSending} onClick={send}>
          Send to agent
        </button>
      </div>
    </>
  );
}
