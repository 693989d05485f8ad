import type { ReactElement } from 'react';
import { Button } from './Button';
import { closeDialog } from './Dialog';
import { useAttempt } from './use-attempt';

interface Props {
  label: string;
  run(): Promise<void>;
}

/** A dialog's buttons, for an action that may fail: the dialog stays, with the reason, until `run` closes it. */
export function StayingButtons({ label, run }: Props): ReactElement {
  const { attempt, isBusy, problem } = useAttempt();
  return (
    <footer className="row staying">
      <span className="grow warn selectable" role="alert">
        {problem}
      </span>
      <Button label="Cancel" onClick={closeDialog} />
      <Button kind="primary" label={label} disabled={isBusy} onClick={({ detail }) => detail < 2 && attempt(run)} />
    </footer>
  );
}
