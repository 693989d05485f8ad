import { messageOf } from '@shared/errors';
import { type ReactElement, useState } from 'react';
import { request } from '../base/bridge';

interface Props {
  label: string;
  value: string;
  type?: 'text' | 'number';
  placeholder?: string;
  /** For a command, which must not be run while it is half typed. */
  savesOnLeaving?: boolean;
  changeFor(text: string): Record<string, unknown>;
}

/** Saves as the user types, for as long as the text is valid, and says why when it is not. */
export function SettingField({
  label,
  value,
  type = 'text',
  placeholder,
  savesOnLeaving,
  changeFor,
}: Props): ReactElement {
  const [text, setText] = useState(value);
  const [problem, setProblem] = useState<string>();
  const change = (next: string): void => {
    setText(next);
    if (type === 'number' && next === '') return;
    request('settings.change', changeFor(next)).then(
      () => setProblem(undefined),
      (error: unknown) => setProblem(messageOf(error).replace(/^\w+: /, '')),
    );
  };
  return (
    <>
      <label className="setting">
        <span className="clip">{label}</span>
        <input
          className="field"
          type={type}
          placeholder={placeholder}
          value={text}
          aria-invalid={Boolean(problem)}
          onChange={({ target }) => (savesOnLeaving ? setText : change)(target.value)}
          onBlur={() => savesOnLeaving && change(text)}
          onKeyDownCapture={({ key }) => savesOnLeaving && (key === 'Enter' || key === 'Escape') && change(text)}
        />
      </label>
      {problem && (
        <p className="setting-problem warn" role="alert">
          Not saved. {problem}
        </p>
      )}
    </>
  );
}
