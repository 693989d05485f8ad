import { LIMITS } from '@shared/limits';
import type { Permissions } from '@shared/run';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { AccountSelect } from '../base/account-controls';
import { choiceOfAccounts } from '../base/accounts';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { closeDialog, Dialog } from '../ui/Dialog';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import { SelectRow } from '../ui/Select';
import { StayingButtons } from '../ui/StayingButtons';
import { describeExcess } from '../ui/text-size';
import { typedFolder } from '../ui/typed-folder';
import { showRun } from './runs-store';
import { typedTime, withUnits } from './typed-time';

/** What was typed outlasts the dialog, so that a stray Escape loses no prompt. */
const useRunDraft = create<Record<string, string>>()(persist(() => ({}), { name: 'run-draft' }));

const PERMISSIONS: [Permissions, string][] = [
  ['default', 'The agent’s own rules'],
  ['edits', 'May edit files'],
  ['full', 'May do anything, unasked'],
];

export function NewRunDialog(): ReactElement {
  const { agents = [], activeWorkspace, homeFolder, settings } = useApp();
  const able = agents.filter(({ canRun, installed }) => canRun && installed);
  const draft = useRunDraft();
  const agent = (able.find(({ id }) => id === (draft.agent ?? settings.defaultAgent)) ?? able[0])?.id ?? '';
  // Not kept in the draft: a run must not start in the last one's folder, or with its permissions, by oversight.
  const [dir, setDir] = useState(activeWorkspace ?? homeFolder);
  const [permissions, setPermissions] = useState<Permissions>('default');
  const [account, setAccount] = useState<string>();
  const hasAccounts = choiceOfAccounts(useApp(), dir, agent).length > 0;
  const [refusedBytes, setRefusedBytes] = useState<number>();

  const bound = (name: string): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: draft[name] ?? '',
    onChange: ({ target }) => useRunDraft.setState({ [name]: target.value }),
  });
  const field = (name: string, label: string, placeholder: string, tidy?: (typed: string) => string): ReactElement => (
    <label className="setting">
      {label}
      <input
        className="field"
        placeholder={placeholder}
        onBlur={tidy && (({ target }) => useRunDraft.setState({ [name]: tidy(target.value) }))}
        {...bound(name)}
      />
    </label>
  );
  const start = async (): Promise<void> => {
    if (!agent) throw new Error('No agent that can do a run is installed.');
    const { prompt = '', model, timeLimit, wrapUp, argumentLine = '', addDirLine = '', waitForQuota } = draft;
    const times = {
      timeLimitMs: typedTime('Time limit', timeLimit),
      wrapUpMs: typedTime('Wrap-up', wrapUp),
    };
    if (times.timeLimitMs === 0) throw new Error('Time limit: give more than 0, or leave it empty for 30 minutes.');
    if (!dir.trim()) throw new Error('Folder: name the folder to work in.');
    if (/^-|\s/.test(model?.trim() ?? ''))
      throw new Error('Model: give one name, with no spaces, as the agent writes it.');
    const options = {
      agent,
      account,
      dir: typedFolder(dir, activeWorkspace ?? homeFolder, homeFolder),
      permissions,
      model: model?.trim() || undefined,
      waitForQuota: Boolean(waitForQuota),
      ...times,
    };
    const { id } = await request('runs.start', { options, prompt, argumentLine, addDirLine });
    useRunDraft.setState({ prompt: '', addDirLine: '', argumentLine: '' });
    closeDialog();
    showRun(id);
  };

  return (
    <Dialog title="New run" className="settings">
      <LimitedTextArea
        className="field"
        aria-label="Prompt"
        placeholder="What should the agent do?"
        limitBytes={LIMITS.messageBytes}
        onOverflow={({ bytes }) => setRefusedBytes(bytes)}
        onInput={() => setRefusedBytes(undefined)}
        {...bound('prompt')}
      />
      {refusedBytes && (
        <p className="warn" role="alert">
          That would make the prompt {describeExcess(refusedBytes, LIMITS.messageBytes)}. Put the text in a file, and
          name that.
        </p>
      )}
      <section aria-label="Options">
        <SelectRow
          label="Agent"
          value={agent}
          options={able.map(({ id, name }) => [id, name])}
          onChange={(id) => {
            useRunDraft.setState({ agent: id, model: '' });
            setAccount(undefined);
          }}
        />
        {hasAccounts && (
          <div className="setting">
            Account
            <AccountSelect dir={dir} agent={agent} picked={account} onChange={setAccount} />
          </div>
        )}
        <label className="setting">
          Folder
          <input className="field" value={dir} onChange={({ target }) => setDir(target.value)} />
        </label>
        {field('model', 'Model', 'The agent’s default')}
        <SelectRow<Permissions>
          label="Permissions"
          value={permissions}
          options={PERMISSIONS}
          onChange={setPermissions}
        />
        {field('addDirLine', 'More folders', 'None')}
        {field('argumentLine', 'More arguments', 'None')}
        {field('timeLimit', 'Time limit', '30m', withUnits)}
        {field('wrapUp', 'Wrap-up after it', '3m', withUnits)}
        <label className="setting">
          At a usage limit, wait and carry on
          <input
            type="checkbox"
            checked={Boolean(draft.waitForQuota)}
            onChange={({ target }) => useRunDraft.setState({ waitForQuota: target.checked ? 'yes' : '' })}
          />
        </label>
      </section>
      <StayingButtons label="Start run" run={start} hasShortcut />
    </Dialog>
  );
}
