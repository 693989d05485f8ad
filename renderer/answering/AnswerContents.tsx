import { type Sent, wordsWithSuggestion } from '@shared/answering';
import { PLAN_ACTIONS } from '@shared/ask';
import { bytesOf, LIMITS } from '@shared/limits';
import type { AgentReply, AnswerContent } from '@shared/page';
import type { ReactElement } from 'react';
import { isPhone } from '../base/bridge';
import { Button } from '../ui/Button';
import { formatCount, formatTime } from '../ui/format';
import { lookUp } from '../ui/look-up';
import { describeExcess } from '../ui/text-size';
import type { AnswerController } from './answer-controller';
import { StoredImage } from './Picture';
import { describeAnchor } from './Thread';

const VERDICTS: Record<string, string> = {
  [PLAN_ACTIONS.approve]: 'Approved',
  [PLAN_ACTIONS.requestChanges]: 'Requested changes',
};

interface ContentsProps {
  /** With its `id`, if it has been sent. */
  content: AnswerContent & { id?: string };
  replies?: AgentReply[];
  /** Its action is then a verdict, and no button of the page's own. */
  isOnPlan?: boolean;
  /** Goes on with the thread of a comment that the agent has replied to. */
  onReply?(commentId: string): void;
}

export function formatReplyCount(count: number): string {
  return count === 1 ? '1 reply' : `${count} replies`;
}

/** The agent's replies to one comment, or to an answer's text. */
function AgentReplies({ replies = [], to }: { replies?: AgentReply[]; to?: string }): ReactElement[] {
  return replies
    .filter(({ comment }) => comment === to)
    .map(({ by, text }) => (
      <span key={text} className="agent-reply selectable">
        <b>{by}</b> {text}
      </span>
    ));
}

/** All of an answer, as text. */
export function AnswerContents({ content, replies, isOnPlan, onReply }: ContentsProps): ReactElement {
  // A script can fill its fields with megabytes. That could not be sent, and drawing it would freeze the window.
  const bytes = bytesOf(JSON.stringify(content));
  if (bytes > LIMITS.answerBytes)
    return <p className="warn">This answer is {describeExcess(bytes, LIMITS.answerBytes)}.</p>;
  const { action, fields, text, comments } = content;
  const verdict = isOnPlan && action && lookUp(VERDICTS, action);
  const rows: { name: string; value: string; id?: string; isThread?: boolean }[] = [
    ...(action ? [{ name: verdict ? 'Plan' : 'Button', value: verdict || action }] : []),
    ...Object.entries(fields).map(([name, value]) => ({ name, value: [value].flat().join(', ') })),
    ...comments.map((each) => ({
      name: describeAnchor(each),
      value: wordsWithSuggestion(each),
      id: each.id,
      isThread: !each.image,
    })),
    ...(text ? [{ name: 'Reply', value: text, id: content.id }] : []),
  ];
  return (
    <dl className="answer-contents selectable">
      {rows.map(({ name, value, id, isThread }, position) => (
        <div key={String(position)}>
          <dt className="clip dim" title={name}>
            {name}
          </dt>
          <dd>
            {value || '—'}
            <AgentReplies replies={replies} to={id} />
            {onReply && id && isThread && replies?.some(({ comment }) => comment === id) && (
              <Button kind="link" label="Reply" aria-label={`Reply on ${name}`} onClick={() => onReply(id)} />
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface SentProps extends Pick<ContentsProps, 'isOnPlan' | 'onReply'> {
  controller: AnswerController;
  sent: Sent[];
  /** A phone has no room for that, and starts with it folded. */
  isOpen: boolean;
  hasRevisions?: boolean;
}

export function SentAnswers({ controller, sent, isOpen, hasRevisions, ...rest }: SentProps): ReactElement | null {
  if (sent.length === 0) return null;
  const replyCount = sent.flatMap(({ replies = [] }) => replies).length;
  return (
    <details className="answer-panel sent" open={isOpen && !isPhone}>
      <summary className="dim">
        {controller.target.kind === 'page' ? `You sent ${formatCount(sent.length, 'answer')}` : 'What you last sent'}
        {replyCount > 0 && ` · ${formatReplyCount(replyCount)}`}
      </summary>
      {sent.toReversed().map(({ answer, stage, replies }, age) => (
        <article key={answer.id}>
          <h3>
            {formatTime(Date.parse(answer.submittedAt))}
            <span className="dim">
              {hasRevisions && ` · revision ${answer.revision}`}
              {age > 0 && ` · ${stage}`}
            </span>
          </h3>
          <AnswerContents content={answer} replies={replies} {...rest} />
          <div className="thumbnails">
            {answer.images?.map((path, at) => (
              <StoredImage key={path} controller={controller} path={path} name={`Image ${at + 1}`} />
            ))}
          </div>
        </article>
      ))}
    </details>
  );
}
