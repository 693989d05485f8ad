import type { Sent } from '@shared/answering';
import { bytesOf, LIMITS } from '@shared/limits';
import type { AnswerContent } from '@shared/page';
import type { ReactElement } from 'react';
import { formatCount, formatTime } from '../ui/format';
import { describeExcess } from '../ui/text-size';
import type { AnswerController } from './answer-controller';
import { StoredImage } from './Picture';
import { describeAnchor } from './Thread';

/** All of an answer, as text. */
export function AnswerContents({ content }: { content: AnswerContent }): ReactElement {
  // A script can fill its fields with megabytes. That could not be sent, and drawing it would freeze the window.
  const bytes = bytesOf(JSON.stringify(content));
  if (bytes > LIMITS.answerBytes)
    return <p className="warn">This answer is {describeExcess(bytes, LIMITS.answerBytes)}.</p>;
  const { action, fields, text, comments } = content;
  const rows = [
    ...(action ? [['Button', action]] : []),
    ...Object.entries(fields).map(([name, value]) => [name, [value].flat().join(', ')]),
    ...comments.map((comment) => [describeAnchor(comment), comment.text]),
    ...(text ? [['Reply', text]] : []),
  ].map(([name, value], position) => ({ name, value, position }));
  return (
    <dl className="answer-contents selectable">
      {rows.map(({ name, value, position }) => (
        <div key={position}>
          <dt className="clip dim" title={name}>
            {name}
          </dt>
          <dd>{value || '—'}</dd>
        </div>
      ))}
    </dl>
  );
}

interface SentProps {
  controller: AnswerController;
  sent: Sent[];
  isOpen: boolean;
  hasRevisions?: boolean;
}

export function SentAnswers({ controller, sent, isOpen, hasRevisions }: SentProps): ReactElement | null {
  if (sent.length === 0) return null;
  return (
    <details className="answer-panel sent" open={isOpen}>
      <summary className="dim">
        {controller.target.kind === 'page' ? `You sent ${formatCount(sent.length, 'answer')}` : 'What you last sent'}
      </summary>
      {sent.toReversed().map(({ answer, stage }, age) => (
        <article key={answer.id}>
          <h3>
            {formatTime(Date.parse(answer.submittedAt))}
            <span className="dim">
              {hasRevisions && ` · revision ${answer.revision}`}
              {age > 0 && ` · ${stage}`}
            </span>
          </h3>
          <AnswerContents content={answer} />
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
