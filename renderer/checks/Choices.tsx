import type { CheckChoices } from '@shared/check';
import { LIMITS } from '@shared/limits';
import type { ReactElement } from 'react';

const WHEN: [CheckChoices['when'], string][] = [
  ['turn', 'After each turn'],
  ['asked', 'Only when asked'],
];

export function Choices({
  value,
  onChange,
}: {
  value: CheckChoices;
  onChange(value: CheckChoices): void;
}): ReactElement {
  const { when, sendsFailures } = value;
  return (
    <div className="row check-choices">
      <span className="row" role="radiogroup" aria-label="When to run it">
        {WHEN.map(([each, label]) => (
          <label key={each} className="row">
            <input
              type="radio"
              name="when"
              checked={each === when}
              onChange={() => onChange({ when: each, sendsFailures })}
            />
            {label}
          </label>
        ))}
      </span>
      {when === 'turn' && (
        <label className="row" title="It stops early if the files or the failure stay the same">
          <input
            type="checkbox"
            checked={sendsFailures}
            onChange={({ target }) => onChange({ when, sendsFailures: target.checked })}
          />
          Pass failures to the agent, up to {LIMITS.automaticSends} times
        </label>
      )}
    </div>
  );
}
