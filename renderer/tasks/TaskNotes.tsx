import './tasks.css';
import { Info, TriangleAlert, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { dismissNote, spendChoice, type TaskNote, useTaskNotes } from '../base/task-notes';
import { Button } from '../ui/Button';
import type { Choice } from '../ui/Dialog';
import { IconButton } from '../ui/IconButton';
import { useSteady } from '../ui/use-steady';

/** A note comes when its work ends, over whatever the user was about to click. */
function ChoiceButton({ choice: { label, run }, onUsed }: { choice: Choice; onUsed(): void }): ReactElement {
  const { ref, isSteady, ifSteady } = useSteady<HTMLButtonElement>(label);
  const choose = (): void => {
    onUsed();
    run();
  };
  return <Button ref={ref} label={label} aria-disabled={!isSteady} onClick={ifSteady(choose)} />;
}

function Note({ note: { key, text, lines, isFailure, choice } }: { note: TaskNote }): ReactElement {
  const Icon = isFailure ? TriangleAlert : Info;
  const dismiss = (): void => dismissNote(key);
  return (
    <div className="message task-note" role={isFailure ? 'alert' : 'status'}>
      <Icon size={14} className={isFailure ? 'bad' : 'dim'} aria-hidden />
      <div className="grow">
        <p className="task-note-line">
          <span className="selectable">{text}</span>
          {choice && <ChoiceButton choice={choice} onUsed={dismiss} />}
        </p>
        {lines?.map((line) => (
          <p key={line.key} className="task-note-line">
            <span className={`selectable ${line.isFailure ? 'bad' : 'dim'}`}>{line.text}</span>
            {line.choice && <ChoiceButton choice={line.choice} onUsed={() => spendChoice(key, line.key)} />}
          </p>
        ))}
      </div>
      <IconButton label="Dismiss" icon={X} onClick={dismiss} />
    </div>
  );
}

export function TaskNotes(): ReactElement[] {
  return useTaskNotes().map((note) => <Note key={note.key} note={note} />);
}
