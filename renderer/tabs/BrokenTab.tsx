import { TriangleAlert, X } from 'lucide-react';
import type { KeyboardEvent, MouseEvent, ReactElement } from 'react';
import { act } from '../base/failures';
import { activateTab } from '../base/view';
import { confirmFirst } from '../ui/Dialog';
import type { Fault } from '../ui/Guard';

/** Stands in for a tab that threw. It reads only the tab's id, since any other part may be the cause. */
export function BrokenTab({
  id,
  isActive,
  row,
  fault,
}: {
  id: string;
  isActive: boolean;
  row?: number;
  fault: Fault;
}): ReactElement {
  const show = (): void => {
    activateTab(id);
    fault.retry();
  };
  const close = (): void =>
    confirmFirst('Close this tab?', 'Closing it stops its program and all that it started.', {
      label: 'Close tab',
      run: () => act('sessions.close', { id }),
    });
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === 'Enter') show();
    if (key === 'Delete') close();
  };
  const onClose = (event: MouseEvent): void => {
    event.stopPropagation();
    close();
  };
  return (
    <div
      className="chip tab"
      style={{ gridRow: row }}
      role="tab"
      aria-selected={isActive}
      tabIndex={isActive ? 0 : -1}
      title={`${fault.text} Click to try again.\n${fault.cause}`}
      data-session={id}
      onClick={show}
      onKeyDown={onKeyDown}
    >
      <TriangleAlert size={12} aria-hidden />
      <span className="clip">{fault.text}</span>
      <X size={16} className="tab-close" aria-hidden onClick={onClose} />
    </div>
  );
}
