import type { HostView, KeptAnswer } from '@shared/hosts';
import { type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { confirmFirst, showDialog } from '../ui/Dialog';
import { Notice } from '../ui/Notice';
import { RemovalDialog } from './HostsDialog';

function RefusedAnswer({ name, answer }: { name: string; answer: KeptAnswer }): ReactElement {
  const { key, title, words, refusal } = answer;
  const discard = (): void =>
    confirmFirst('Discard this answer?', `${name} does not have it, so it is then gone.`, {
      label: 'Discard',
      run: () => act('hosts.discardAnswer', { name, key }),
    });
  return (
    <Notice isFailure text={`${name} has not taken your answer to “${title}”. ${refusal} It is kept here.`}>
      <Button label="Copy it" onClick={() => act('clipboard.write', { text: words })} />
      <Button label="Discard…" onClick={discard} />
    </Notice>
  );
}

function NoticesOf({ host }: { host: HostView }): ReactElement {
  const { name, problem, prompt, isAskedFor, isRemoved, notes, keptAnswers } = host;
  const [read, setRead] = useState(() => localStorage.getItem(`host-notes ${name}`) ?? '');
  const markRead = (note: string): void => {
    localStorage.setItem(`host-notes ${name}`, read + note);
    setRead(read + note);
  };
  return (
    <>
      {prompt && !isAskedFor && (
        <Notice text={prompt.kind === 'notice' ? `${name}: ${prompt.text}` : `${name} needs you to sign in.`}>
          <Button label="Sign in…" onClick={() => act('hosts.connect', { name })} />
        </Notice>
      )}
      {isRemoved && problem && (
        <Notice isFailure text={`${name}: ${problem}`}>
          <Button label="Install it again" onClick={() => act('hosts.connect', { name })} />
          <Button label={`Remove ${name}…`} onClick={() => showDialog(<RemovalDialog host={host} />)} />
        </Notice>
      )}
      {notes.map(
        (note) =>
          !read.includes(note) && <Notice key={note} text={`${name}: ${note}`} onDismiss={() => markRead(note)} />,
      )}
      {keptAnswers.map((answer) => answer.refusal && <RefusedAnswer key={answer.key} name={name} answer={answer} />)}
    </>
  );
}

/** What a host needs of the user. None of it takes the keyboard. */
export function HostNotices(): ReactElement[] {
  return useApp((state) => state.hosts).map((host) => <NoticesOf key={host.name} host={host} />);
}
