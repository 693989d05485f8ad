import { COMMANDS, type CommandId } from '@shared/commands';
import { recordedKeys, shortcutOf } from '@shared/shortcuts';
import { type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { isMac } from '../base/bridge';
import { SettingField } from './SettingField';

/** The setting holds only what differs from the usual keys. */
function withKeys(id: CommandId, text: string): Record<string, string> {
  const others = Object.entries(useApp.getState().settings.keys).filter(([each]) => each !== id);
  return Object.fromEntries(text === (shortcutOf(id, isMac) ?? '') ? others : [...others, [id, text]]);
}

export function KeySettings(): ReactElement {
  const keys = useApp((state) => state.settings.keys);
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="caption">Keys</summary>
      {isOpen && (
        <section aria-label="Keys">
          <p className="dim">Click a field and press the keys, or type their names. An empty field means no key.</p>
          {(Object.keys(COMMANDS) as CommandId[]).map((id) => (
            <SettingField
              key={id}
              label={COMMANDS[id].title}
              value={shortcutOf(id, isMac, keys) ?? ''}
              placeholder={shortcutOf(id, isMac) ? `None. Usually ${shortcutOf(id, isMac)}` : 'None'}
              textForKey={recordedKeys}
              changeFor={(text) => ({ keys: withKeys(id, text.trim()) })}
            />
          ))}
        </section>
      )}
    </details>
  );
}
