import { AccountSettings } from './AccountSettings';
import { HookSettings } from './HookSettings';
import './settings.css';
import { isBranchName, withPrefix } from '@shared/branch-name';
import { Settings } from '@shared/settings';
import { TERMINAL_THEMES } from '@shared/terminal-themes';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { bridge } from '../base/bridge';
import { act } from '../base/failures';
import { problemWithFonts } from '../base/font-family';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { SelectRow } from '../ui/Select';
import { AgentSettings } from './AgentSettings';
import { CustomAgents } from './CustomAgents';
import { KeySettings } from './KeySettings';
import { PairDialog } from './PairDialog';
import { PhoneSettings } from './PhoneSettings';
import { SettingField } from './SettingField';

interface SettingProps<Name = keyof Settings> {
  label: string;
  name: Name;
}

function Choice({ label, name, options }: SettingProps & { options: Record<string, string> }): ReactElement {
  const value = useApp((state) => String(state.settings[name]));
  return (
    <SelectRow
      label={label}
      value={value}
      options={Object.entries(options)}
      onChange={(key) => act('settings.change', { [name]: key })}
    />
  );
}

function Count({
  label,
  name,
}: SettingProps<
  'fontSize' | 'scrollbackLines' | 'liveSessions' | 'checkMinutes' | 'maxWorking' | 'quotaReserve'
>): ReactElement {
  const value = useApp((state) => String(state.settings[name]));
  const changeFor = (text: string): Record<string, number> => {
    const count = Settings.shape[name].unwrap();
    // A number field is empty when what it holds is no number, and that must not pass for 0.
    if (text !== '' && count.safeParse(Number(text)).success) return { [name]: Number(text) };
    throw new Error(
      `Give a ${count.safeParse(1.5).success ? '' : 'whole '}number from ${count.minValue} to ${count.maxValue?.toLocaleString('en')}.`,
    );
  };
  return <SettingField label={label} type="number" value={value} changeFor={changeFor} />;
}

function Switch({ label, name }: SettingProps): ReactElement {
  const isOn = useApp((state) => state.settings[name] === true);
  return (
    <label className="setting">
      {label}
      <input
        type="checkbox"
        checked={isOn}
        onChange={({ target }) => act('settings.change', { [name]: target.checked })}
      />
    </label>
  );
}

function changeOfFont(fontFamily: string): Partial<Settings> {
  const problem = problemWithFonts(fontFamily);
  if (problem) throw new Error(problem);
  return { fontFamily };
}

function changeOfMemory(text: string): Partial<Settings> {
  const [, count, unit = 'm'] = /^\s*(\d+(?:\.\d+)?)\s*(?:([mg])i?b?)?\s*$/i.exec(text) ?? [];
  const mib = Math.round(Number(count) * (unit.toLowerCase() === 'g' ? 1024 : 1));
  if (text.trim() && !(mib >= 1)) throw new Error('Give a size such as 4096 or 4 GiB.');
  return { memoryWarningMiB: mib || undefined };
}

function changeOfPrefix(text: string): Partial<Settings> {
  if (!isBranchName(withPrefix(text, 'task'))) throw new Error(`Git takes no branch that begins with "${text}".`);
  return { branchPrefix: text.trim() };
}

export function SettingsDialog(): ReactElement {
  const { editor, fontFamily, terminalTheme, memoryWarningMiB, branchPrefix } = useApp((state) => state.settings);
  const hasCopilot = useApp(({ agents }) => agents?.some(({ id, installed }) => id === 'copilot' && installed));
  return (
    <Dialog title="Settings" className="settings">
      <section aria-label="General">
        <Choice
          label="Appearance"
          name="appearance"
          options={{ system: 'As the system', light: 'Light', dark: 'Dark' }}
        />
        <SettingField
          label="Terminal colours"
          value={terminalTheme}
          suggestions={[...TERMINAL_THEMES.keys()]}
          placeholder="A theme, or a file’s path"
          changeFor={(text) => ({ terminalTheme: text })}
        />
        <SettingField label="Terminal font" value={fontFamily} placeholder="JetBrains Mono" changeFor={changeOfFont} />
        <Count label="Terminal font size" name="fontSize" />
        <Switch label="Draw terminals with the GPU" name="gpu" />
        {bridge.platform === 'darwin' && <Switch label="Option is Meta" name="optionIsMeta" />}
        <SettingField
          label="Editor"
          value={editor}
          placeholder="$VISUAL, $EDITOR or a usual one"
          changeFor={(text) => ({ editor: text })}
        />
        <SettingField
          label="Prefix of task branches"
          value={branchPrefix}
          placeholder="Such as fix/"
          changeFor={changeOfPrefix}
        />
        <Count label="Scrollback lines for new sessions" name="scrollbackLines" />
        <Count label="Live sessions at most" name="liveSessions" />
        <Count label="Minutes that a check may take" name="checkMinutes" />
        <SettingField
          label="Memory warning at (MiB)"
          value={String(memoryWarningMiB ?? '')}
          placeholder="Half of this machine’s"
          changeFor={changeOfMemory}
        />
        <Switch label="Stay awake while an agent works" name="keepAwake" />
        <Choice
          label="On quitting"
          name="onQuit"
          options={{ ask: 'Ask', keep: 'Keep sessions running', stop: 'Stop sessions' }}
        />
        <Switch label="System notifications" name="notifications" />
        {hasCopilot && <Switch label="Answer Copilot’s permissions in the pane" name="answersCopilotPermissions" />}
      </section>
      <section aria-label="Waiting tasks">
        <h3 className="caption">A waiting task starts only with</h3>
        <Count label="Agents at work, fewer than" name="maxWorking" />
        <Count label="Percent of quota left, more than" name="quotaReserve" />
      </section>
      <AccountSettings />
      <PhoneSettings onPair={() => showDialog(<PairDialog onClose={() => showDialog(<SettingsDialog />)} />)} />
      <KeySettings />
      <AgentSettings />
      <CustomAgents />
      <HookSettings />
      <footer>
        <Button kind="primary" label="Done" onClick={closeDialog} />
      </footer>
    </Dialog>
  );
}
