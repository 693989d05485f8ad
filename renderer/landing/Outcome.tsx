import type { Landed, Overwrite } from '@shared/landing';
import type { ReactElement } from 'react';
import { taskAt, useApp, type WindowState } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { HookOutput } from '../base/running-writes';
import { showCheckoutView } from '../base/view';
import { Button } from '../ui/Button';
import { closeDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import { useAttempt } from '../ui/use-attempt';
import { useHasStood } from '../ui/use-steady';

/** The name of the checkout's lead, if that can be asked to do something. A task's may have no session now. */
function agentIn(app: WindowState, dir: string): string | undefined {
  const { tabs, agents } = app;
  const { recipientId } = tabs.find(({ checkout, recipientId }) => checkout === dir && recipientId) ?? {};
  const lead = tabs.find(({ id }) => id === recipientId) ?? taskAt(app, dir);
  return agents?.find(({ id }) => id === lead?.agent)?.takesPrompt ? lead?.agentName : undefined;
}

interface Props {
  dir: string;
  outcome: Landed;
  /** No step can be taken just now. */
  isWaiting: boolean;
  /** Takes the step again, in spite of the files that it stopped at. */
  goOn?(): void;
  /** Pushes again, over the commits that it stopped at. */
  force?(): void;
}

function Dropped({
  overwrite: { count, dropped },
  isWaiting,
  force,
}: {
  overwrite: Overwrite;
  isWaiting: boolean;
  force(): void;
}): ReactElement {
  const lines = dropped.map(({ commit, author, subject }) => `${commit.slice(0, 7)} ${author}: ${subject}`);
  const isSteady = useHasStood(lines.join(), false) && !isWaiting;
  return (
    <>
      <HookOutput text={inPlainSight(lines.join('\n'))} />
      <p className="row">
        <span className="grow">A forced push would take {formatCount(count, 'commit')} off that branch.</span>
        <Button label="Force the push" aria-disabled={!isSteady} onClick={() => isSteady && force()} />
      </p>
    </>
  );
}

/** In a small window the dialog scrolls, and how a step ended must not be out of sight. */
function bringIntoView(end: HTMLElement | null): void {
  end?.scrollIntoView({ block: 'nearest' });
}

export function Outcome({ dir, outcome, isWaiting, goOn, force }: Props): ReactElement {
  const { isDone, summary, output, request: text, url, overwrite } = outcome;
  const agentName = useApp((state) => agentIn(state, dir));
  const { attempt, isBusy, problem } = useAttempt();
  const tell = (message: string): void =>
    attempt(async () => {
      await request('tasks.tell', { dir, text: message });
      closeDialog();
      showCheckoutView('terminal');
    });
  return (
    <>
      <HookOutput text={output} />
      <p className="row" role="status">
        <span className={`grow selectable ${isDone ? 'ok' : 'warn'}`}>{problem ?? summary}</span>
        {url && <Button kind="link" label="Open it" onClick={() => act('app.openLink', { url })} />}
        {goOn && <Button kind="link" label="Go on anyway" aria-disabled={isWaiting} onClick={goOn} />}
        {text && agentName && (
          <Button label={`Ask ${agentName} to resolve it`} title={text} disabled={isBusy} onClick={() => tell(text)} />
        )}
      </p>
      {overwrite && force && <Dropped overwrite={overwrite} isWaiting={isWaiting} force={force} />}
      <span ref={bringIntoView} className="outcome-end" />
    </>
  );
}
