import type { SetUp, SetUpOffer } from '@shared/new-task';
import { nameFiles } from '@shared/task';
import { type ReactElement, useState } from 'react';
import { request } from '../base/bridge';
import { Button } from '../ui/Button';
import { joinFacts } from '../ui/format';
import { Problem } from '../ui/Problem';
import { useAttempt } from '../ui/use-attempt';
import { useLoaded } from '../ui/use-loaded';

const NONE: SetUp = { copies: [] };

function summaryOf({ agreed = NONE, hasOwnCommand, hasIncludeFile }: SetUpOffer): string {
  const { command, copies } = agreed;
  return (
    joinFacts(
      hasOwnCommand ? 'the workspace file’s' : command,
      hasIncludeFile ? 'copies .worktreeinclude’s files' : copies.length > 0 && `copies ${nameFiles(copies)}`,
    ) || 'none'
  );
}

function SetUpForm({ offer, onAnswer }: { offer: SetUpOffer; onAnswer(setUp: SetUp): void }): ReactElement {
  const { guess, agreed, hasOwnCommand, hasIncludeFile } = offer;
  const shown = agreed?.command || agreed?.copies.length ? agreed : guess;
  const [command, setCommand] = useState(shown.command ?? '');
  const [copies, setCopies] = useState(shown.copies);
  const files = hasIncludeFile ? [] : [...new Set([...guess.copies, ...shown.copies])];
  return (
    <>
      <p>
        Set up each new task here first? <span className="dim">Nothing runs or is copied until you agree.</span>
      </p>
      {!hasOwnCommand && (
        <input
          className="field command"
          aria-label="Set-up command"
          placeholder="A command, such as npm ci"
          spellCheck={false}
          value={command}
          onChange={({ target }) => setCommand(target.value)}
          onKeyDown={(event) => {
            // Enter in any other field starts the task.
            if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
            event.stopPropagation();
            onAnswer({ command, copies });
          }}
        />
      )}
      <div className="row wrapping">
        {files.map((path) => (
          <label key={path} className="chip">
            <input
              type="checkbox"
              checked={copies.includes(path)}
              onChange={({ target }) =>
                setCopies(target.checked ? [...copies, path] : copies.filter((each) => each !== path))
              }
            />
            <span className="clip">Copy {path}</span>
          </label>
        ))}
        <span className="row answers">
          <Button label="No set-up" onClick={() => onAnswer(NONE)} />
          <Button label="Use this set-up" onClick={() => onAnswer({ command, copies })} />
        </span>
      </div>
    </>
  );
}

/** Offers a guessed set-up until the user has answered. From then on it says what runs, and lets them change that. */
export function SetUpChoice({ dir, onAnswered }: { dir: string; onAnswered(): void }): ReactElement | null {
  const [answer, setAnswer] = useState<SetUp>();
  const [isChanging, setChanging] = useState(false);
  const { attempt, problem } = useAttempt();
  const { value: found, failure } = useLoaded(() => request('newTask.setUpOffer', { dir }), [dir]);
  if (!found) return <Problem text={failure} />;
  const offer = { ...found, agreed: answer ?? found.agreed };
  const { guess, agreed, hasOwnCommand, hasIncludeFile } = offer;
  const store = (setUp: SetUp): void =>
    attempt(async () => {
      await request('newTask.agreeToSetUp', { dir, setUp });
      setAnswer(setUp);
      setChanging(false);
      onAnswered();
    });
  if (isChanging || (!agreed && (guess.command || guess.copies.length > 0)))
    return (
      <fieldset className="set-up" aria-label="Set-up">
        <SetUpForm offer={offer} onAnswer={store} />
        <Problem text={problem} />
      </fieldset>
    );
  return (
    <p className="row dim">
      <span className="clip">Set-up: {summaryOf(offer)}</span>
      {!(hasOwnCommand && hasIncludeFile) && <Button kind="link" label="Change…" onClick={() => setChanging(true)} />}
    </p>
  );
}
