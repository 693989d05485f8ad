import type { ReactElement } from 'react';
import { useEffect } from 'react';
import { Button } from '../ui/Button';
import { undoArchiving } from './actions';
import { useHistory } from './history-store';

/** One key archives, and the row then leaves the list, so this says which it was. */
export function UndoNote({ onUndo }: { onUndo(): void }): ReactElement | null {
  const last = useHistory(({ undoable }) => undoable.at(-1));
  useEffect(() => () => useHistory.setState({ undoable: [] }), []);
  if (!last) return null;
  const undo = (): void => {
    undoArchiving();
    onUndo();
  };
  return (
    <p className="view-note row undo-note" role="status">
      <span className="grow clip">
        {last.archived ? 'Unarchived' : 'Archived'} “{last.title}”
      </span>
      <Button kind="link" label="Undo" onClick={undo} />
    </p>
  );
}
