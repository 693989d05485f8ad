import { MergeMethod } from '@shared/landing';
import type { ReactElement } from 'react';

const METHODS: Record<MergeMethod, { label: string; does: string }> = {
  merge: { label: 'Merge', does: 'A merge keeps its commits as they are' },
  squash: { label: 'Squash', does: 'A squash makes one commit of a branch’s work' },
  rebase: { label: 'Rebase', does: 'A rebase puts its commits on top of the base’s' },
};

export function MethodChoice({
  method,
  allowed = MergeMethod.options,
  onChange,
}: {
  method: MergeMethod;
  allowed?: MergeMethod[];
  onChange(method: MergeMethod): void;
}): ReactElement {
  return (
    <div className="row methods" role="radiogroup" aria-label="How to merge">
      {allowed.map((each) => (
        <label key={each} className="row" title={METHODS[each].does}>
          <input type="radio" name="method" checked={each === method} onChange={() => onChange(each)} />
          {METHODS[each].label}
        </label>
      ))}
      <span className="dim clip">{METHODS[method].does}</span>
    </div>
  );
}
