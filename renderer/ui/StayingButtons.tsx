import { messageOf } from '@shared/errors';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { Button } from './Button';
import { closeDialog } from './Dialog';

interface Props {
  label: string;
  run(): Promise<void>;
}

/** A dialog's buttons, for an action that may fail: the dialog stays, with the reason, until `run` closes it. */
export function StayingButtons({ label, run }: Props): ReactElement {
  const [problem, setProblem] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const act = (): void => {
    setBusy(true);
    run()
      .catch((error: unknown) => setProblem(messageOf(error)))
      .finally(() => setBusy(false));
  };
  return (
    <footer className="row staying">
      <span className="grow warn selectable" role="alert">
        {problem}
      </span>
      <Button label="Cancel" onClick={closeDialog} />
      <Button kind="primary" label={label} disabled={isBusy} onClick={({ detail }) => detail < 2 && act()} />
    </footer>
  );
}
