import type { HostView } from '@shared/hosts';
import { isLive } from '@shared/session';
import { type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { formatCount, joinFacts } from '../ui/format';
import { StateMark } from '../ui/StateMark';
import { StayingButtons } from '../ui/StayingButtons';
import { OpenOnHost, openFolderOn } from './OpenOnHost';
import './hosts.css';

const MARKS = { connected: 'idle', connecting: 'working', unreachable: 'error' } as const;

export function RemovalDialog({ host: { name, keptAnswers } }: { host: HostView }): ReactElement {
  const running = useApp(({ tabs }) => tabs.filter(({ host, state }) => host === name && isLive(state)).length);
  const [erases, setErases] = useState(false);
  const remove = async (): Promise<void> => {
    await request('hosts.remove', { name, erases });
    closeDialog();
  };
  return (
    <Dialog title={`Remove ${name}?`}>
      <label className="row">
        <input type="checkbox" checked={erases} onChange={({ target }) => setErases(target.checked)} />
        Also stop and delete Recto there
      </label>
      <p className="dim">
        {erases
          ? `That stops its ${formatCount(running, 'session')} and any runs, and deletes Recto’s files there, with its pages and answers, for every computer that connects to it. Your projects, worktrees and the agents’ own conversations stay.`
          : 'Its sessions go on there, and are back here when you open it again.'}
      </p>
      {keptAnswers.length > 0 && (
        <p className="caution">
          It does not have {formatCount(keptAnswers.length, 'answer')} of yours yet, which would be lost:{' '}
          {keptAnswers.map(({ title }) => `“${title}”`).join(', ')}.
        </p>
      )}
      <StayingButtons label="Remove" run={remove} />
    </Dialog>
  );
}

function HostRow({ host }: { host: HostView }): ReactElement {
  const { name, state, problem, progress, isHalted, notes, keptAnswers, forwards } = host;
  const isConnected = state === 'connected';
  const waiting = keptAnswers.length > 0 && `${formatCount(keptAnswers.length, 'answer')} to go`;
  return (
    <li aria-label={name}>
      <p className="row">
        <StateMark state={MARKS[state]} />
        <b className="clip">{name}</b>
        <span className="grow dim clip">{joinFacts(progress ?? state, waiting)}</span>
        <Button label={isConnected ? 'Open folder…' : 'Connect…'} onClick={() => openFolderOn(name)} />
        {(isConnected || !isHalted) && <Button label="Disconnect" onClick={() => act('hosts.disconnect', { name })} />}
        <Button label="Remove…" onClick={() => showDialog(<RemovalDialog host={host} />)} />
      </p>
      {problem && <p className="warn selectable host-words">{problem}</p>}
      {notes.map((note) => (
        <p key={note} className="dim selectable host-words">
          {note}
        </p>
      ))}
      {forwards.map(({ port, localPort }) => (
        <p key={port} className="row dim host-words">
          Its port {port} is at localhost:{localPort}.
          <Button kind="link" label="Stop" onClick={() => act('hosts.stopForward', { name, port })} />
        </p>
      ))}
    </li>
  );
}

export function HostsDialog(): ReactElement {
  const hosts = useApp((state) => state.hosts);
  return (
    <Dialog title="Hosts" className="wide">
      {hosts.length === 0 && <p className="dim">Any machine that you reach with ssh can run your agents.</p>}
      <ul className="host-list">
        {hosts.map((host) => (
          <HostRow key={host.name} host={host} />
        ))}
      </ul>
      <footer>
        <Button label="Add a host…" onClick={() => showDialog(<OpenOnHost />)} />
        <Button kind="primary" label="Close" onClick={closeDialog} />
      </footer>
    </Dialog>
  );
}
