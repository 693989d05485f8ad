import { type ReactElement, useEffect } from 'react';
import { Button } from './Button';
import { closeDialog } from './Dialog';
import { useAttempt } from './use-attempt';

interface Props {
  label: string;
  run(): Promise<void>;
  /** Ctrl+Enter, or Cmd+Enter, presses the main button. */
  hasShortcut?: boolean;
}

/** A dialog's buttons, for an action that may fail: the dialog stays, with the reason, until `run` closes it. */
export function StayingButtons({ label, run, hasShortcut }: Props): ReactElement {
  const { attempt, isBusy, problem } = useAttempt();
  useEffect(() => {
    if (!hasShortcut || isBusy) return;
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.repeat || event.isComposing) return;
      event.preventDefault();
      attempt(run);
    };
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  });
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
