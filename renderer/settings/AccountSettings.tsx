import { USUAL_ACCOUNT } from '@shared/accounts';
import { splitPlace } from '@shared/places';
import { X } from 'lucide-react';
import type { FormEvent, ReactElement } from 'react';
import { create } from 'zustand';
import { accountsAt } from '../base/accounts';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { Button } from '../ui/Button';
import { closeDialog } from '../ui/Dialog';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { Select } from '../ui/Select';
import { useAttempt } from '../ui/use-attempt';

const NO_ENTRY = { agent: '', name: '', folder: '' };
/** What was typed outlasts the dialog. */
const useEntry = create<typeof NO_ENTRY>()(() => NO_ENTRY);

/** The accounts of the machine whose workspace is in front. */
export function AccountSettings(): ReactElement | null {
  const app = useApp();
  const { agents = [], activeWorkspace: dir } = app;
  const entry = useEntry();
  const { attempt, isBusy, problem } = useAttempt();
  const able = agents.filter(({ installed, hasAccounts }) => installed && hasAccounts);
  const accounts = accountsAt(app, dir).filter(({ name }) => name !== USUAL_ACCOUNT);
  const agent = (able.find(({ id }) => id === entry.agent) ?? able[0])?.id;
  const { host } = splitPlace(dir ?? '');
  if (!agent && accounts.length === 0) return null;

  const add = (event: FormEvent): void => {
    event.preventDefault();
    if (!agent || isBusy) return;
    attempt(async () => {
      await request('accounts.add', { ...entry, dir, agent });
      useEntry.setState(NO_ENTRY);
      closeDialog();
    });
  };
  const field = (name: 'name' | 'folder', label: string, placeholder: string): ReactElement => (
    <input
      className="field grow"
      aria-label={label}
      placeholder={placeholder}
      value={entry[name]}
      onChange={({ target }) => useEntry.setState({ [name]: target.value })}
    />
  );
  return (
    <section aria-label="Accounts">
      <h3 className="caption">Accounts{host && ` on ${host}`}</h3>
      {accounts.map(({ agent: id, agentName, name, folder }) => (
        <div key={`${id} ${name}`} className="setting">
          <span className="clip">
            {name} <span className="dim">{agentName}</span>
          </span>
          <span className="row">
            <code className="grow clip dim" title={folder}>
              {folder}
            </code>
            <Button
              kind="link"
              label="Sign in"
              aria-label={`Sign in to ${name}`}
              onClick={() => attempt(() => request('accounts.signIn', { dir, agent: id, name }).then(closeDialog))}
            />
            <IconButton
              label={`Remove ${name}`}
              icon={X}
              onClick={() => attempt(() => request('accounts.remove', { dir, agent: id, name }))}
            />
          </span>
        </div>
      ))}
      {agent && (
        <form className="row new-account" onSubmit={add}>
          <Select
            label="Agent of the account"
            value={agent}
            options={able.map(({ id, name }) => [id, name])}
            onChange={(picked) => useEntry.setState({ agent: picked })}
          />
          {field('name', 'Account name', 'Name')}
          {field('folder', 'Account folder', 'Folder (optional)')}
          <Button label="Add account" type="submit" />
        </form>
      )}
      <Problem className="setting-problem" text={problem} scrollsIntoView />
    </section>
  );
}
