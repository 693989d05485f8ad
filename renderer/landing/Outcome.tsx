import type { Landed } from '@shared/landing';
import type { ReactElement } from 'react';
import { taskAt, useApp, type WindowState } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { HookOutput } from '../base/running-writes';
import { showView } from '../base/view';
import { Button } from '../ui/Button';
import { closeDialog } from '../ui/Dialog';
import { useAttempt } from '../ui/use-attempt';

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
  /** Takes the step again, in spite of the files that it stopped at. */
  goOn?(): void;
}

export function Outcome({ dir, outcome: { isDone, summary, output, request: text, url }, goOn }: Props): ReactElement {
  const agentName = useApp((state) => agentIn(state, dir));
  const { attempt, isBusy, problem } = useAttempt();
  const tell = (message: string): void =>
    attempt(async () => {
      await request('tasks.tell', { dir, text: message });
      closeDialog();
      showView('tabs');
    });
  return (
    <>
      <HookOutput text={output} />
      <p className="row" role="status">
        <span className={`grow selectable ${isDone ? 'ok' : 'warn'}`}>{problem ?? summary}</span>
        {url && <Button kind="link" label="Open it" onClick={() => act('app.openLink', { url })} />}
        {goOn && <Button kind="link" label="Go on anyway" onClick={goOn} />}
        {text && agentName && (
          <Button label={`Ask ${agentName} to resolve it`} title={text} disabled={isBusy} onClick={() => tell(text)} />
        )}
      </p>
    </>
  );
}
