import { messageOf } from '@shared/errors';
import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';

interface Props {
  label: string;
  value: string;
  type?: 'text' | 'number';
  placeholder?: string;
  /** May throw, to say what the field wants. */
  changeFor(text: string): Record<string, unknown>;
}

/** Saves on Enter and on leaving, never half-way through the typing. A refusal keeps the old value, and says why. */
export function SettingField({ label, value, type = 'text', placeholder, changeFor }: Props): ReactElement {
  const [text, setText] = useState(value);
  const [problem, setProblem] = useState<string>();
  const saved = useRef(value);
  const save = async (): Promise<void> => {
    if (text === saved.current) return;
    await request('settings.change', changeFor(text));
    saved.current = text;
  };
  const saveInPlace = (): void =>
    void save().then(
      () => setProblem(undefined),
      (error: unknown) => setProblem(messageOf(error)),
    );
  // Escape closes the dialog with no blur, and leaves no place in it for a refusal.
  const saveOnClosing = useEffectEvent(
    () => void save().catch((error: unknown) => showFailure(`“${label}” was not saved. ${messageOf(error)}`)),
  );
  useEffect(() => () => saveOnClosing(), []);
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
          onChange={({ target }) => setText(target.value)}
          onBlur={saveInPlace}
          onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && saveInPlace()}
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
