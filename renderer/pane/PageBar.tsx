import { hasWords } from '@shared/answering';
import type { Tab } from '@shared/app-state';
import { conversationKey } from '@shared/page';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { AnswerBar } from '../answering/AnswerBar';
import { SentAnswers } from '../answering/AnswerContents';
import { CommentList } from '../answering/Thread';
import { describeUnanswered } from '../answering/unanswered';
import { act } from '../base/failures';
import { selectPage } from '../base/page-selection';
import { returnKeyboard } from '../base/view';
import { Button } from '../ui/Button';
import { StateMark } from '../ui/StateMark';
import { PlanButtons, requestChanges, TerminalButton } from './AskButtons';
import { AnswerPreview, UnplacedValues } from './DraftPanels';
import type { PageController } from './page-controller';
import type { PageState } from './page-state';
import { askOn, type PanePage, usePages } from './pages-store';
import { RepliesButton } from './RepliesButton';
import { useShownPage } from './shown-page';

/** What the agent waits for on this page. Undefined where the stage of the latest answer says more. */
function waitOn(
  tab: Tab,
  page: PanePage,
  { draft, sent, isSending }: PageState,
  isLatest: boolean,
): string | undefined {
  const [stage, ask] = [sent.at(-1)?.stage, askOn(tab, page)];
  if (ask?.wasSentBack)
    return `Your changes have gone to ${tab.agentName}. Leave its dialog with Esc: Enter would start this plan as it is.`;
  if (stage && stage !== 'delivered') return undefined;
  const which = ask && tab.asks.length > 1 ? ` (${tab.asks.indexOf(ask) + 1} of ${tab.asks.length})` : '';
  if (ask) return `${tab.agentName} is waiting for your ${ask.kind === 'plan' ? 'approval' : 'answer'}${which}`;
  if ((page.origin === 'plan' || page.origin === 'question') && hasWords(draft) && !isSending)
    return `Your words have not been sent, and ${tab.agentName} has gone on without them`;
  if (page.awaitsAnswer || (!stage && isLatest && tab.awaitsAnswer))
    return `${tab.agentName} ${tab.awaitsAnswer ? 'is waiting for' : 'asks for'} an answer`;
  return undefined;
}

/** `tab` is absent for the welcome page. */
export function PageBar({
  tab,
  page,
  controller,
}: {
  tab?: Tab;
  page: PanePage;
  controller: PageController;
}): ReactElement {
  const state = useStore(controller.store);
  const { opened, draft, fields, sent, staged, isSending, editorAt } = state;
  const changed = Object.keys(draft.fields).filter((key) => Object.hasOwn(fields.covered, key)).length;
  const hasMore = staged !== undefined || (page.awaitsAnswer && Object.keys(fields.answer).length > 0);
  const ask = tab && askOn(tab, page);
  const isReady = opened !== undefined && !isSending && (!ask || ask.shownAs?.revision === opened.revision);
  const gap = ask?.answerable ? describeUnanswered(ask.questions ?? [], draft, fields.answer) : undefined;
  const [warnedOf, setWarnedOf] = useState<string>();
  const sendForQuestions = (): void => {
    returnKeyboard();
    void controller.sender.sendForAsk(ask, null);
  };
  const send = (): void => {
    // The keys that send never approve.
    if (ask?.kind === 'plan') requestChanges(controller, ask);
    else if (!ask?.answerable) void controller.sender.sendFromPane();
    else if (gap) setWarnedOf(gap);
    else sendForQuestions();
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
        if (!isByUser || controller.state.opened?.hasScripts !== false) return;
        reply.current?.focus();
        act('clipboard.paste', undefined);
      }),
    [controller],
  );
  // A page with scripts does not hold the comments' words.
  const hasScripts = Boolean(opened?.hasScripts);
  const latest = sent.at(-1)?.answer;
  const hasUnseenWords =
    latest && (latest.text !== '' || Boolean(latest.images) || (hasScripts && latest.comments.length > 0));
  const hasUnseenReplies = sent.some(({ answer, replies = [] }) =>
    replies.some(({ comment }) => hasScripts || !answer.comments.some(({ id, image }) => id === comment && !image)),
  );
  const isLatest = usePages(
    (all) => !all.get(conversationKey(page.conversation))?.some(({ publishedAt }) => publishedAt > page.publishedAt),
  );
  const wait = tab && waitOn(tab, page, state, isLatest);
  const isEarlier = ask && opened && opened.revision !== ask.shownAs?.revision;
  const status = tab ? (
    wait && (
      <span className="row grow">
        <StateMark state="needs-you" />
        {isEarlier ? 'This is an earlier revision.' : gap && gap === warnedOf ? <span role="alert">{gap}</span> : wait}
        {isEarlier && <Button kind="link" label="Go to the latest" onClick={() => selectPage(tab.id, page)} />}
        {gap && gap === warnedOf && <Button kind="link" label="Send anyway" onClick={sendForQuestions} />}
      </span>
    )
  ) : (
    <span className="grow" role="status">
      {latest && 'Saved. With an agent in a tab, it would have this now.'}
    </span>
  );
  return (
    <AnswerBar
      {...{ tab, controller, isReady, hasMore, status }}
      replyRef={reply}
      placeholder={page.awaitsAnswer || ask ? 'Anything else?' : 'Reply to this page'}
      onSend={send}
      after={<RepliesButton controller={controller} />}
      fieldCount={changed}
      list={{ isOpen: isListOpen || hasScripts, toggle: () => setListOpen(!isListOpen) }}
      replacesSend={ask?.kind === 'plan'}
      buttons={
        ask?.kind === 'plan' ? (
          <PlanButtons key={ask.id} ask={ask} controller={controller} isReady={isReady} />
        ) : (
          ask && !ask.answerable && <TerminalButton ask={ask} />
        )
      }
    >
      <SentAnswers
        controller={controller}
        sent={sent}
        isOnPlan={page.origin === 'plan'}
        hasRevisions={page.revision > 1}
        isOpen={hasUnseenReplies || (Boolean(hasUnseenWords) && (hasScripts || latest?.revision === page.revision))}
        onReply={(id) => {
          setListOpen(true);
          controller.followUp(id);
        }}
      />
      {(isListOpen || hasScripts) && (
        <CommentList
          controller={controller}
          comments={draft.comments}
          isBoxElsewhere={
            editorAt !== undefined || draft.comments.some(({ id, on }) => id === state.editing && on === 'image')
          }
          shownRevision={opened?.revision}
          onEdit={(comment) => controller.editComment(draft.comments.indexOf(comment))}
        />
      )}
      <UnplacedValues controller={controller} />
      {!ask && <AnswerPreview controller={controller} canSend={hasMore || changed > 0 || hasWords(draft)} />}
    </AnswerBar>
  );
}
