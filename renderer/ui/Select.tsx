import type { ReactElement } from 'react';

interface Props<Value extends string> {
  label: string;
  value: Value;
  options: [value: Value, text: string][];
  onChange(value: Value): void;
}

export function Select<Value extends string>({ label, value, options, onChange }: Props<Value>): ReactElement {
  return (
    <select
      className="field"
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value as Value)}
    >
      {options.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A row of a form, with the label written beside the choice. */
export function SelectRow<Value extends string>(props: Props<Value>): ReactElement {
  return (
    <div className="setting">
      {props.label}
      <Select {...props} />
    </div>
  );
}
