import { LIMITS } from '@shared/limits';
import type { Answer, AnswerContent } from '@shared/page';
import { describePoint } from '@shared/point';
import type { ReactElement } from 'react';
import { StoredImage } from '../answering/StoredImage';
import { request } from '../base/bridge';
import { formatCount, formatTime } from '../ui/format';
import { bytesOf, describeExcess, previewOf } from '../ui/text-size';
import type { PanePage } from './pages-store';

/** What a comment points at, in a few words. */
export function placeOf(
  { file, line, endLine, quote, revision, point }: AnswerContent['comments'][number],
  shownRevision?: number,
): string {
  const where = revision && revision !== shownRevision ? `Revision ${revision} · ` : '';
  if (point) return `${where}${previewOf(quote)}, ${describePoint(point)}`;
  if (file && !line) return `${where}${previewOf(file)}`;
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

interface SentProps {
  answers: Answer[];
  page: PanePage;
  /** The page does not hold the comments' words. */
  showsComments: boolean;
}

/** The list starts open if the latest answer has words that the page does not show, and no revision has followed. */
export function SentAnswers({ answers, page, showsComments }: SentProps): ReactElement | null {
  const { conversation, name } = page;
  const latest = answers.at(-1);
  if (!latest) return null;
  const hasUnseenWords = latest.text !== '' || Boolean(latest.images) || (showsComments && latest.comments.length > 0);
  return (
    <details
      className="answer-panel sent"
      open={hasUnseenWords && (showsComments || latest.revision === page.revision)}
    >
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
          <div className="thumbnails">
            {answer.images?.map((path, at) => (
              <StoredImage
                key={path}
                id={path}
                name={`Image ${at + 1}`}
                read={() => request('pages.readImage', { page: { conversation, name }, path })}
              />
            ))}
          </div>
        </article>
      ))}
    </details>
  );
}
