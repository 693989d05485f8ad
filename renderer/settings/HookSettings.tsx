import type { Settings } from '@shared/settings';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { SettingField } from './SettingField';

const EVENTS: Record<keyof Settings['hooks'], string> = {
  pagePublished: 'A page is published',
  answerSent: 'An answer is sent',
  needsYou: 'An agent needs you',
  runFinished: 'A run finishes',
};

export function HookSettings(): ReactElement {
  const hooks: Record<string, string | undefined> = useApp((state) => state.settings.hooks);
  return (
    <section aria-label="Hooks">
      <h3 className="caption">A command to run, with the event as JSON on its input, when</h3>
      {Object.entries(EVENTS).map(([event, label]) => (
        <SettingField
          key={event}
          label={label}
          placeholder="None"
          value={hooks[event] ?? ''}
          changeFor={(text) => ({ hooks: { ...hooks, [event]: text } })}
        />
      ))}
    </section>
  );
}
