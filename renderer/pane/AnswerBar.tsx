import type { Tab } from '@shared/app-state';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { ReplyBox } from '../answering/Boxes';
import { DraftImages } from '../answering/DraftImages';
import { act } from '../base/failures';
import { formatCount } from '../ui/format';
import { SentAnswers } from './AnswerContents';
import { AnswerProgress } from './AnswerProgress';
import { PlanButtons, requestChanges, TerminalButton } from './AskButtons';
import { CommentList } from './Comments';
import { AnswerPreview, UnplacedValues } from './DraftPanels';
import { OversizeReply } from './OversizeReply';
import type { PageController } from './page-controller';
import { askOn, type PanePage } from './pages-store';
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
  const { opened, draft, isDraftSaved, fields, answers, staged, isSending, attaching, refusal } = useStore(
    controller.store,
  );
  const changed = Object.keys(draft.fields).filter((key) => Object.hasOwn(fields.covered, key)).length;
  const comments = draft.comments.filter(({ text }) => text.trim()).length;
  const hasDraft = changed > 0 || comments > 0 || draft.text.trim() !== '' || draft.images.length > 0;
  const hasFields = Object.keys(fields.answer).length > 0;
  const ask = tab && askOn(tab, page);
  const isReady = !isSending && attaching === 0 && (!ask || ask.shownAs?.revision === opened?.revision);
  const canSend = hasDraft || staged !== undefined || (page.awaitsAnswer && hasFields);
  const send = (): void => {
    if (!canSend || !isReady) return;
    // The keys that send never approve.
    if (ask?.kind === 'plan') requestChanges(controller, ask);
    else void (ask?.answerable ? controller.sender.sendForAsk(ask, null) : controller.sender.sendFromPane());
  };
  const [isListOpen, setListOpen] = useState(false);
  const reply = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (!opened || !useShownPage.getState().wasReplying) return;
    useShownPage.setState({ wasReplying: false });
    if (document.activeElement === document.body) reply.current?.focus();
  }, [opened]);
  useEffect(
    () =>
      controller.link.on('paste', (_message, isByUser) => {
        if (!isByUser || controller.store.getState().opened?.hasScripts !== false) return;
        reply.current?.focus();
        act('clipboard.paste', undefined);
      }),
    [controller],
  );
  const summary = [
    changed > 0 && formatCount(changed, 'field'),
    draft.images.length > 0 && formatCount(draft.images.length, 'image'),
    hasDraft && (isDraftSaved ? 'draft kept' : 'keeping draft'),
  ];
  return (
    <>
      <SentAnswers answers={answers} page={page} showsComments={Boolean(opened?.hasScripts)} />
      {(isListOpen || opened?.hasScripts) && <CommentList controller={controller} />}
      <DraftImages editor={controller} />
      <UnplacedValues controller={controller} />
      {!ask && <AnswerPreview controller={controller} canSend={canSend} />}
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
        <span className="dim">
          {comments > 0 && (
            <>
              <button
                type="button"
                className="link"
                aria-expanded={isListOpen || opened?.hasScripts}
                onClick={() => setListOpen(!isListOpen)}
              >
                {formatCount(comments, 'comment')}
              </button>
              {' · '}
            </>
          )}
          {summary.filter(Boolean).join(' · ')}
        </span>
      </div>
      <div className="bar answer-bar">
        <ReplyBox
          ref={reply}
          editor={controller}
          placeholder={page.awaitsAnswer || ask ? 'Anything else?' : 'Reply to this page'}
          disabled={!opened}
          onSend={send}
        />
        {ask?.kind === 'plan' ? (
          <PlanButtons key={ask.id} ask={ask} controller={controller} isReady={isReady} />
        ) : (
          <>
            {ask && !ask.answerable && <TerminalButton ask={ask} />}
            <button type="button" className="button primary send" disabled={!canSend || !isReady} onClick={send}>
              Send to agent
            </button>
          </>
        )}
      </div>
    </>
  );
}
