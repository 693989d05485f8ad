import type { Tab } from '@shared/app-state';
import { isLive } from '@shared/session';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { Button } from '../ui/Button';

function explain({ problem, exit, agentName, commandLine, isSetUp }: Tab): string {
  if (problem) return problem;
  if (isSetUp && exit?.code !== 0)
    return `The set-up ${exit ? `failed with code ${exit.code}` : 'was stopped'}, so the agent has not started.`;
  if (exit?.signal) return `${agentName} was ended by ${exit.signal} (exit code ${exit.code}).`;
  if (exit) return `${agentName} exited with code ${exit.code}.`;
  return commandLine ? `Not running: ${commandLine}` : `${agentName} is not running.`;
}

/** Says why a tab cannot be reached; or why nothing is running in it, and offers to start it. */
export function SessionBanner({ tab }: { tab: Tab }): ReactElement | null {
  const { id, state, resumable, unreachable, isSetUp, dir } = tab;
  const isUnderOldPtyHost = useApp(({ ptyHostUpdate }) => ptyHostUpdate !== undefined);
  const host = useApp(({ hosts }) => hosts.find(({ name }) => name === tab.host));
  // No way to start it: the program may well be alive, and starting it again would end it.
  if (unreachable)
    return (
      <div className="banner" role="status">
        <span className="grow selectable">{(host?.isRemoved && host.problem) || unreachable}</span>
        {host && host.state !== 'connected' && (
          <Button
            label={host.isAskedFor ? (host.progress ?? 'Connecting…') : 'Connect now'}
            title={host.problem}
            disabled={host.isAskedFor}
            onClick={() => act('hosts.connect', { name: host.name })}
          />
        )}
      </div>
    );
  if (tab.paused)
    return (
      <div className="banner" role="status">
        <span className="grow">This session is paused. It keeps its memory, and takes no more.</span>
        <Button label="End session" onClick={() => act('sessions.end', { id })} />
        <Button kind="primary" label="Continue" onClick={() => act('sessions.setPaused', { id, isPaused: false })} />
      </div>
    );
  if (isLive(state) || isUnderOldPtyHost) return null;
  const restart = (fresh: boolean): void => {
    // A failure becomes the tab's problem, and shows here.
    request('sessions.restart', { id, fresh }).catch(() => {});
  };
  return (
    <div className="banner" role="status">
      <span className="grow selectable">{explain(tab)}</span>
      {isSetUp && <Button label="Start the agent anyway" onClick={() => act('newTask.skipSetUp', { dir })} />}
      {resumable && <Button label="New conversation" onClick={() => restart(true)} />}
      <Button label="Close tab" onClick={() => act('sessions.close', { id })} />
      <Button kind="primary" label={isSetUp ? 'Retry' : 'Start again'} onClick={() => restart(false)} />
    </div>
  );
}
