import { messageOf } from '@shared/errors';
import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { Button } from '../ui/Button';
import { Problem } from '../ui/Problem';
import { useAttempt } from '../ui/use-attempt';

interface Props {
  label: string;
  value: string;
  type?: 'text' | 'number';
  placeholder?: string;
  /** Each is a button under the field, which fills and saves it. */
  suggestions?: string[];
  /** The text that a key stands for, if it does. It then fills the field and is saved. */
  textForKey?(press: KeyboardEvent): string | undefined;
  /** May throw, to say what the field wants. */
  changeFor(text: string): Record<string, unknown>;
}

/** Saves on Enter and on leaving, never half-way through the typing. A refusal keeps the old value, and says why. */
export function SettingField({
  label,
  value,
  type = 'text',
  placeholder,
  suggestions,
  textForKey,
  changeFor,
}: Props): ReactElement {
  const [text, setText] = useState(value);
  const { attempt, problem, setProblem } = useAttempt();
  const saved = useRef(value);
  const save = async (next = text): Promise<void> => {
    if (next === saved.current) return;
    await request('settings.change', changeFor(next));
    saved.current = next;
  };
  const saveOrExplain = (next = text): void => attempt(() => save(next).then(() => setProblem(undefined)));
  // Escape closes the dialog with no blur, and leaves no room in it for a refusal.
  const saveOnClosing = useEffectEvent(
    () => void save().catch((error: unknown) => showFailure(`“${label}” was not saved. ${messageOf(error)}`)),
  );
  useEffect(() => () => saveOnClosing(), []);
  const fill = (next: string): void => {
    setText(next);
    saveOrExplain(next);
  };
  const input = useRef<HTMLInputElement>(null);
  const takeKey = useEffectEvent((event: KeyboardEvent) => {
    const next = event.target === input.current && textForKey?.(event);
    if (!next) return;
    event.preventDefault();
    event.stopPropagation();
    fill(next);
  });
  useEffect(() => {
    // On the window, because the app's own shortcuts are stopped there and never reach the field.
    const listener = (event: KeyboardEvent): void => takeKey(event);
    window.addEventListener('keydown', listener, true);
    return () => window.removeEventListener('keydown', listener, true);
  }, []);
  return (
    <>
      <label className="setting">
        <span className="clip">{label}</span>
        <input
          ref={input}
          className="field"
          type={type}
          placeholder={placeholder}
          value={text}
          aria-invalid={Boolean(problem)}
          onChange={({ target }) => setText(target.value)}
          onBlur={() => saveOrExplain()}
          onKeyDown={({ key, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && saveOrExplain()}
        />
      </label>
      {suggestions && (
        <p className="suggestions row">
          {suggestions.map((each) => (
            <Button key={each} kind="link" label={each} onClick={() => fill(each)} />
          ))}
        </p>
      )}
      <Problem className="setting-problem" text={problem && `Not saved. ${problem}`} />
    </>
  );
}
