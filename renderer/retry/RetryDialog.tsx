import './retry.css';
import { conversationKey } from '@shared/page';
import type { RetryOffer } from '@shared/retry';
import { MAKING_WORKTREE } from '@shared/writes';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import type { Commands } from '../base/commands';
import { showFailure } from '../base/failures';
import { RunningWriteView, useRunningWrites } from '../base/running-writes';
import { isStartingKey, STARTING_KEY } from '../base/starting-key';
import { useGoingOn } from '../base/use-going-on';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { Problem } from '../ui/Problem';
import { useAttempt } from '../ui/use-attempt';
import { useLoaded } from '../ui/use-loaded';
import { draftOf, keepDraft, type RetryDraft } from './retry-draft';

type AskedTurn = Parameters<Commands['try-again']>[0];

function keyOf({ conversation, at }: AskedTurn): string {
  return `${conversationKey(conversation)} ${at}`;
}

function RetryForm({ turn, offer }: { turn: AskedTurn; offer: RetryOffer }): ReactElement {
  const [draft, setDraft] = useState(() => draftOf(keyOf(turn)));
  const { prompt = offer.prompt, branch = offer.branch } = draft;
  const box = useRef<HTMLTextAreaElement>(null);
  const { attempt, isBusy, problem, setProblem } = useAttempt();
  const goingOn = useGoingOn();
  const running = useRunningWrites(offer.origin, isBusy).filter(({ doing }) => doing.startsWith(MAKING_WORKTREE));
  useEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, []);

  const edit = (change: RetryDraft): void => {
    setProblem(undefined);
    setDraft({ ...draft, ...change });
    keepDraft(keyOf(turn), { ...draft, ...change });
  };
  const run = async (): Promise<void> => {
    const retry = { ...turn, prompt, branch: branch.trim() || offer.branch };
    const { outcome } = await goingOn(`Still starting ${retry.branch}…`, request('retries.start', retry));
    if (outcome !== 'started') return;
    keepDraft(keyOf(turn));
    if (box.current) closeDialog();
  };
  const start = (): void => {
    if (isBusy) return;
    setProblem(undefined);
    // The user may have closed the dialog meanwhile.
    attempt(() => run().catch((error: unknown) => (box.current ? Promise.reject(error) : showFailure(error))));
  };
  return (
    <fieldset className="retry-form" onKeyDown={(event) => isStartingKey(event) && start()}>
      <p className="dim">
        A new task gets the files as they were before this turn, and {offer.agentName}{' '}
        {offer.turn > 1 ? 'knows only the turns before it' : 'begins a new conversation'}. The first attempt stays as it
        is.
      </p>
      <label>
        <span className="caption">Prompt</span>
        <textarea
          ref={box}
          className="field"
          readOnly={isBusy}
          value={prompt}
          onChange={({ target }) => edit({ prompt: target.value })}
        />
      </label>
      <label>
        <span className="caption">Branch</span>
        <input
          className="field"
          spellCheck={false}
          readOnly={isBusy}
          placeholder={offer.branch}
          value={branch}
          onChange={({ target }) => edit({ branch: target.value })}
        />
      </label>
      {offer.remarks.map((remark) => (
        <p key={remark} className="selectable">
          {remark}
        </p>
      ))}
      {running.map((write) => (
        <RunningWriteView key={write.id} write={write} />
      ))}
      <Problem text={problem} className="selectable" />
      <footer className="row">
        <span className="grow dim" role="status">
          {isBusy && 'Starting…'}
        </span>
        {prompt !== offer.prompt && !isBusy && (
          <Button
            kind="link"
            label="Use the original prompt"
            onClick={() => {
              edit({ prompt: undefined });
              box.current?.focus();
            }}
          />
        )}
        <Button label={isBusy ? 'Hide, and go on' : 'Cancel'} onClick={closeDialog} />
        <Button
          kind="primary"
          label="Start task"
          title={`${STARTING_KEY}Enter`}
          aria-disabled={isBusy}
          onClick={({ detail }) => detail < 2 && start()}
        />
      </footer>
    </fieldset>
  );
}

function RetryDialog({ turn }: { turn: AskedTurn }): ReactElement {
  const branchPrefix = useApp((state) => state.settings.branchPrefix);
  const { value: offer, failure } = useLoaded(() => request('retries.offer', { ...turn, branchPrefix }), []);
  const typed = failure && draftOf(keyOf(turn)).prompt;
  return (
    <Dialog title={offer ? `Try turn ${offer.turn} again` : 'Try again from here'} className="wide">
      {offer ? (
        <RetryForm turn={turn} offer={offer} />
      ) : (
        <>
          {failure ? <Problem text={failure} className="selectable" /> : <p className="dim">Looking…</p>}
          {typed && <textarea className="field" aria-label="Your edited prompt" readOnly value={typed} />}
          <footer>
            <Button label="Close" onClick={closeDialog} />
          </footer>
        </>
      )}
    </Dialog>
  );
}

export const offerRetry: Commands['try-again'] = (turn) => showDialog(<RetryDialog key={keyOf(turn)} turn={turn} />);
