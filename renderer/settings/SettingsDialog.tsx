import { Select } from '../ui/Select';
import { HookSettings } from './HookSettings';
import './settings.css';
import type { Settings } from '@shared/settings';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { bridge } from '../base/bridge';
import { act } from '../base/failures';
import { closeDialog, Dialog } from '../ui/Dialog';
import { AgentSettings } from './AgentSettings';
import { CustomAgents } from './CustomAgents';
import { SettingField } from './SettingField';

function Choice({
  label,
  name,
  options,
}: {
  label: string;
  name: keyof Settings;
  options: Record<string, string>;
}): ReactElement {
  const value = useApp((state) => String(state.settings[name]));
  return (
    <div className="setting">
      {label}
      <Select
        label={label}
        value={value}
        options={Object.entries(options)}
        onChange={(key) => act('settings.change', { [name]: key })}
      />
    </div>
  );
}

function Count({ label, name }: { label: string; name: keyof Settings }): ReactElement {
  const value = useApp((state) => String(state.settings[name]));
  return <SettingField label={label} type="number" value={value} changeFor={(text) => ({ [name]: Number(text) })} />;
}

function Switch({ label, name }: { label: string; name: keyof Settings }): ReactElement {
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

export function SettingsDialog(): ReactElement {
  return (
    <Dialog title="Settings" className="settings">
      <section aria-label="General">
        <Choice
          label="Appearance"
          name="appearance"
          options={{ system: 'As the system', light: 'Light', dark: 'Dark' }}
        />
        <Count label="Terminal font size" name="fontSize" />
        <Switch label="Draw terminals with the GPU" name="gpu" />
        {bridge.platform === 'darwin' && <Switch label="Option is Meta" name="optionIsMeta" />}
        <Count label="Scrollback lines for new sessions" name="scrollbackLines" />
        <Count label="Live sessions at most" name="liveSessions" />
        <Choice
          label="On quitting"
          name="onQuit"
          options={{ ask: 'Ask', keep: 'Keep sessions running', stop: 'Stop sessions' }}
        />
        <Switch label="System notifications" name="notifications" />
      </section>
      <AgentSettings />
      <CustomAgents />
      <HookSettings />
      <footer>
        <button type="button" className="button primary" onClick={closeDialog}>
          Done
        </button>
      </footer>
    </Dialog>
  );
}
