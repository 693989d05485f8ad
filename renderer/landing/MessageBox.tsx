import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { keepText } from '../base/kept-text';

export interface KeptMessage {
  text: string;
  change(text: string): void;
  forget(): void;
}

/** What the user has typed outlasts a stray Escape, and a hook that refuses it. Until they type, it is the draft. */
export function useKeptMessage(
  kind: 'commit' | 'squash' | `pull-request-${string}`,
  dir: string,
  draft = '',
): KeptMessage {
  const key = `${kind}-message ${dir}`;
  const [typed, setTyped] = useState(() => localStorage.getItem(key));
  return {
    text: typed ?? draft,
    change(text) {
      setTyped(text);
      keepText(key, text);
    },
    forget() {
      setTyped(null);
      keepText(key, null);
    },
  };
}

export function isSubmitKey({ key, ctrlKey, metaKey, repeat }: KeyboardEvent): boolean {
  return key === 'Enter' && (ctrlKey || metaKey) && !repeat;
}

interface Props {
  label: string;
  message: KeptMessage;
  takesKeyboard?: boolean;
  /** What Ctrl+Enter, or Cmd+Enter, does. */
  onSubmit(): void;
}

export function MessageBox({ label, message, takesKeyboard, onSubmit }: Props): ReactElement {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    // It also appears when the first file is ticked, and the user may want to tick more.
    if (takesKeyboard && !document.activeElement?.matches('input')) box.current?.focus();
  }, [takesKeyboard]);
  return (
    <textarea
      ref={box}
      className="field"
      aria-label={label}
      placeholder={label}
      value={message.text}
      onChange={({ target }) => message.change(target.value)}
      onKeyDown={(event) => isSubmitKey(event) && onSubmit()}
    />
  );
}
