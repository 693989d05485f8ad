import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { runCommand } from '../base/commands';
import { Button } from '../ui/Button';
import { closeDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';

export function OthersBehind({ dir, repository }: { dir: string; repository: string }): ReactElement | null {
  const count = useApp(
    ({ tasks }) =>
      tasks.filter((task) => task.repository === repository && task.dir !== dir && task.behind > 0 && !task.isLanded)
        .length,
  );
  if (count === 0) return null;
  const update = (): void => {
    closeDialog();
    runCommand('update-all', repository);
  };
  return (
    <p className="row">
      <span className="grow dim">
        {formatCount(count, 'other task')} {count === 1 ? 'is' : 'are'} behind.
      </span>
      <Button label="Update all" onClick={update} />
    </p>
  );
}
