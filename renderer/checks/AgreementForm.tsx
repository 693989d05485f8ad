import type { CheckChoices, CheckOffer } from '@shared/check';
import { quoteWord } from '@shared/quote';
import { type ReactElement, useRef, useState } from 'react';
import { request } from '../base/bridge';
import { Button } from '../ui/Button';
import { inPlainSight } from '../ui/plain-sight';
import { useAttempt } from '../ui/use-attempt';
import { useHasStood } from '../ui/use-steady';
import { Choices } from './Choices';

interface Props {
  dir: string;
  offer: CheckOffer;
  /** The user has opened it, so it cannot have come under a click or a key. */
  isExpected: boolean;
  onAgreed(): Promise<void>;
  /** It was not taken, perhaps because the workspace file has changed. */
  onRefused(): void;
  onCancel(): void;
}

/** Shows the command before it ever runs, or asks for one. */
export function AgreementForm({ dir, offer, isExpected, onAgreed, onRefused, onCancel }: Props): ReactElement {
  const { check, suggestions, isFromFork, hasChanged, when, sendsFailures } = offer;
  const written = check?.writtenIn === undefined ? undefined : check;
  const [command, setCommand] = useState(check?.command ?? suggestions[0] ?? '');
  const [choices, setChoices] = useState<CheckChoices>({ when, sendsFailures });
  const { attempt, isBusy, problem } = useAttempt();
  const agreeButton = useRef<HTMLButtonElement>(null);
  const isSteady = useHasStood(written?.digest ?? '', isExpected);
  const agree = async (): Promise<void> => {
    await request('checks.agree', { dir, command, digest: written?.digest, ...choices }).catch((error: unknown) => {
      onRefused();
      throw error;
    });
    await onAgreed();
  };
  const variables = Object.entries(written?.env ?? {}).map(([key, value]) => `${key}=${quoteWord(value)} `);
  const others = suggestions.filter((each) => each !== command);
  return (
    <>
      <p>
        A check runs code that {isFromFork ? 'a stranger' : 'an agent'} wrote, as you, and outside that agent’s sandbox.{' '}
        <span className="dim">
          {isFromFork
            ? 'This task is from a fork, so read its changes first.'
            : 'Your word holds for this repository and its tasks, until the command changes.'}
        </span>
      </p>
      {written ? (
        <>
          <p className="dim">
            {hasChanged ? 'It has changed in' : 'From'} the workspace file in {written.writtenIn}:
          </p>
          <pre className="listing">{inPlainSight(variables.join('') + written.command)}</pre>
        </>
      ) : (
        <input
          className="field check-command"
          aria-label="Check command"
          placeholder="A command, such as npm test"
          spellCheck={false}
          readOnly={isBusy}
          value={command}
          onChange={({ target }) => setCommand(target.value)}
          // Only the button agrees, so Enter leads to it.
          onKeyUp={({ key }) => key === 'Enter' && agreeButton.current?.focus()}
        />
      )}
      {!written && others.length > 0 && (
        <p className="row check-choices dim">
          Or:
          {others.map((each) => (
            <Button key={each} kind="link" label={each} onClick={() => setCommand(each)} />
          ))}
        </p>
      )}
      <Choices value={choices} onChange={setChoices} />
      <footer className="row staying">
        <span className="grow warn selectable" role="alert">
          {problem}
        </span>
        <Button label="Cancel" onClick={onCancel} />
        <Button
          ref={agreeButton}
          kind="primary"
          label="Run checks"
          aria-disabled={isBusy || !isSteady}
          onClick={() => isSteady && !isBusy && attempt(agree)}
        />
      </footer>
    </>
  );
}
