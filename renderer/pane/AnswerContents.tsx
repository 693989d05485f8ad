import { LIMITS } from '@shared/limits';
import type { Answer, AnswerContent } from '@shared/page';
import type { ReactElement } from 'react';
import { formatCount, formatTime } from '../ui/format';
import { bytesOf, describeExcess, previewOf } from '../ui/text-size';
import type { PanePage } from './pages-store';

/** What a comment points at, in a few words. */
export function placeOf(
  { file, line, endLine, quote, revision }: AnswerContent['comments'][number],
  shownRevision?: number,
): string {
  const where = revision && revision !== shownRevision ? `Revision ${revision} · ` : '';
  if (!line) return `${where}“${previewOf(quote)}”`;
  return `${where}${previewOf(file ?? '')}:${line}${endLine && endLine !== line ? `–${endLine}` : ''}`;
}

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
    ...comments.map((comment) => [placeOf(comment), comment.text]),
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

/** It starts open when the latest has words that the page's form does not show. */
export function SentAnswers({ answers, page }: { answers: Answer[]; page: PanePage }): ReactElement | null {
  const latest = answers.at(-1);
  if (!latest) return null;
  return (
    <details className="answer-panel sent" open={latest.text !== '' || latest.comments.length > 0}>
      <summary className="dim">You sent {formatCount(answers.length, 'answer')}</summary>
      {answers.toReversed().map((answer) => (
        <article key={answer.id}>
          <h3>
            {formatTime(Date.parse(answer.submittedAt))}
            <span className="dim">
              {page.revision > 1 && ` · revision ${answer.revision}`}
              {answer !== latest && ` · ${page.answers.find(({ id }) => id === answer.id)?.stage}`}
            </span>
          </h3>
          <AnswerContents content={answer} />
        </article>
      ))}
    </details>
  );
}
