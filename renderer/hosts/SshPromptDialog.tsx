import type { SshPrompt } from '@shared/hosts';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { inPlainSight } from '../ui/plain-sight';
import './hosts.css';

const YES = { secret: 'Continue', hostKey: 'Trust this key', confirm: 'Allow' };

function Question({ name, prompt: { id, kind, text } }: { name: string; prompt: SshPrompt }): ReactElement {
  const cancel = (): void => act('hosts.disconnect', { name });
  const reply = (form: FormData): void =>
    act('hosts.reply', { name, promptId: id, text: kind === 'secret' ? String(form.get('reply')) : 'yes' });
  return (
    <Dialog
      title={kind === 'hostKey' ? `Is this ${name}’s key?` : `Sign in to ${name}`}
      className="wide"
      onDismiss={cancel}
    >
      <form className="host-form" action={reply}>
        <pre className="listing">{inPlainSight(text.replaceAll('\r', ''))}</pre>
        {kind === 'secret' && (
          <input className="field" type="password" name="reply" aria-label="Reply to ssh" autoComplete="off" />
        )}
        <footer className="row">
          <span className="grow dim host-words">{kind === 'secret' && 'It goes to ssh, and is not stored.'}</span>
          <Button label="Cancel" onClick={cancel} />
          {kind !== 'notice' && <Button kind="primary" label={YES[kind]} type="submit" />}
        </footer>
      </form>
    </Dialog>
  );
}

/** Only for an attempt that the user asked for. Any other would take keys that were meant for a terminal. */
export function SshPromptDialog(): ReactElement | null {
  const host = useApp(({ hosts }) => hosts.find(({ prompt, isAskedFor }) => prompt && isAskedFor));
  return host?.prompt ? <Question key={host.prompt.id} name={host.name} prompt={host.prompt} /> : null;
}
