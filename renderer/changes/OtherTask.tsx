// A branch holds only commits, so as a base it cannot show how this checkout differs from another task's files.
import type { TaskView } from '@shared/task';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { StoredImage } from '../answering/Picture';
import { taskAt, useApp } from '../base/app-store';
import { Comparison } from '../base/diff/Comparison';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { lastSegment } from '../ui/format';

/** The other open tasks of a checkout's repository. */
export function useOtherTasks(checkout: string): TaskView[] {
  return useApp(
    useShallow((app) => {
      const { repository = checkout } = taskAt(app, checkout) ?? {};
      return app.tasks.filter((task) => task.repository === repository && task.dir !== checkout);
    }),
  );
}

export function OtherTaskOffer({ checkout, base }: { checkout: string; base: string }): ReactElement | null {
  const other = useOtherTasks(checkout).find(({ branch }) => branch === base);
  const name = useApp((app) => taskAt(app, checkout)?.branch) ?? lastSegment(checkout);
  if (!other) return null;
  const compare = (): void =>
    showDialog(
      <Dialog title={`${name} against ${base}`} className="comparing">
        <Comparison from={{ dir: other.dir, name: base }} to={{ dir: checkout, name }} Image={StoredImage} />
        <footer>
          <Button label="Close" onClick={closeDialog} />
        </footer>
      </Dialog>,
    );
  return (
    <p className="view-note">
      <Button kind="link" label="Compare the two working trees" onClick={compare} />
    </p>
  );
}
