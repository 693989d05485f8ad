import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { lookUp } from '../ui/look-up';
import { SettingField } from './SettingField';

export function AgentSettings(): ReactElement {
  const { agents = [], settings } = useApp();
  return (
    <section aria-label="Default arguments">
      <h3 className="caption">Arguments for every new session</h3>
      {agents.map(({ id, name }) => (
        <SettingField
          key={id}
          label={name}
          placeholder="None"
          value={lookUp(settings.agentArguments, id) ?? ''}
          changeFor={(text) => ({ agentArguments: { ...settings.agentArguments, [id]: text } })}
        />
      ))}
    </section>
  );
}
