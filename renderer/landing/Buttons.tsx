import { type ReactElement, useEffect, useRef } from 'react';
import { Button } from '../ui/Button';
import { type Choice, closeDialog } from '../ui/Dialog';

interface Props {
  /** The last is the main one. */
  choices: Choice[];
  isBusy: boolean;
  /** What is under way, if nothing else says so. */
  doing?: string;
}

export function Buttons({ choices, isBusy, doing }: Props): ReactElement {
  const close = useRef<HTMLButtonElement>(null);
  // A button that was pressed goes with its step. Close takes the keyboard, so that a second Enter takes no further step.
  useEffect(() => {
    if (!isBusy && document.activeElement?.matches('body, .dialog')) close.current?.focus();
  }, [isBusy]);
  return (
    <footer className="row">
      <span className="grow dim">{doing && `${doing}…`}</span>
      <Button ref={close} label="Close" onClick={closeDialog} />
      {choices.map((choice) => (
        <Button
          key={choice.label}
          kind={choice === choices.at(-1) ? 'primary' : 'plain'}
          label={choice.label}
          disabled={isBusy}
          // The next step's button takes this one's position, and a double click must not reach it.
          onClick={({ detail }) => detail < 2 && choice.run()}
        />
      ))}
    </footer>
  );
}
