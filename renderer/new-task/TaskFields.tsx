import type { NewTaskOptions } from '@shared/new-task';
import { type ReactElement, useId } from 'react';
import { AccountSelect } from '../base/account-controls';
import { usedModels } from './task-draft';

interface FieldProps {
  label: string;
  value: string;
  placeholder?: string;
  suggestions: string[];
  onChange(value: string): void;
}

/** Takes any text, and offers what is known. */
export function SuggestingField({ label, value, placeholder, suggestions, onChange }: FieldProps): ReactElement {
  const listId = useId();
  return (
    <>
      <input
        className="field"
        aria-label={label}
        list={suggestions.length > 0 ? listId : undefined}
        spellCheck={false}
        placeholder={placeholder}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      <datalist id={listId}>
        {suggestions.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </>
  );
}

interface AgentPicks {
  agents: string[];
  models: Record<string, string>;
  accounts: Record<string, string>;
}

interface AgentProps extends AgentPicks {
  dir: string | undefined;
  onOffer: NewTaskOptions['agents'];
  onChange(change: Partial<AgentPicks>): void;
}

export function AgentFields({ dir, onOffer, agents, models, accounts, onChange }: AgentProps): ReactElement {
  const used = usedModels();
  return (
    <fieldset className="task-fields" aria-label="Agents">
      {onOffer.map(({ id, name }) => (
        <div key={id}>
          <label className="chip">
            <input
              type="checkbox"
              checked={agents.includes(id)}
              onChange={({ target }) =>
                onChange({ agents: target.checked ? [...agents, id] : agents.filter((each) => each !== id) })
              }
            />
            {name}
          </label>
          {agents.includes(id) && (
            <SuggestingField
              label={`Model for ${name}`}
              placeholder="Its usual model"
              value={models[id] ?? ''}
              suggestions={used[id] ?? []}
              onChange={(model) => onChange({ models: { ...models, [id]: model } })}
            />
          )}
          {agents.includes(id) && (
            <AccountSelect
              label={`Account for ${name}`}
              dir={dir}
              agent={id}
              picked={accounts[id]}
              onChange={(account) => onChange({ accounts: { ...accounts, [id]: account } })}
            />
          )}
        </div>
      ))}
    </fieldset>
  );
}

export function PlanFirstField({
  plansFirst,
  onChange,
}: {
  plansFirst: boolean;
  onChange(change: { plansFirst: boolean }): void;
}): ReactElement {
  return (
    <label className="chip">
      <input type="checkbox" checked={plansFirst} onChange={({ target }) => onChange({ plansFirst: target.checked })} />
      Plan first
    </label>
  );
}
