import type { ReactElement } from 'react';
import { useHistoryActivity } from '../base/history-activity';

/** How far the index has come, or why it has not. Nothing once it is whole. */
export function IndexStatus(): ReactElement | null {
  const { indexing, failure } = useHistoryActivity();
  if (failure)
    return (
      <span className="warn clip" role="alert" title={failure}>
        {failure}
      </span>
    );
  if (!indexing) return null;
  return (
    <span className="row dim">
      <progress aria-label="Indexing" value={indexing.done} max={indexing.total} />
      Indexing {indexing.done} of {indexing.total}
    </span>
  );
}
