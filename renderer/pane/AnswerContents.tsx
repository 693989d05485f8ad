import type { AnswerContent } from '@shared/page';
import type { ReactElement } from 'react';

/** All of an answer, as text. */
export function AnswerContents({
  content: { action, fields, text, comments },
}: {
  content: AnswerContent;
}): ReactElement {
  const rows = [
    ...(action ? [['Button', action]] : []),
    ...Object.entries(fields).map(([name, value]) => [name, [value].flat().join(', ')]),
    ...comments.map((comment) => [`“${comment.quote}”`, comment.text]),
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
