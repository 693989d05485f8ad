import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import { IconButton } from './IconButton';

export interface FindResult {
  /** From 0; negative when there are too many to say. */
  index: number;
  count: number;
}

interface Props {
  label: string;
  result: FindResult | undefined;
  /** Changes each time that the bar is asked for, so that it takes the keyboard again. */
  request: number;
  /** A step of 0 is a new text. */
  onFind(text: string, step: -1 | 0 | 1): void;
  onClose(): void;
}

export function FindBar({ label, result, request, onFind, onClose }: Props): ReactElement {
  const [text, setText] = useState('');
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (request) input.current?.select();
  }, [request]);
  const onKeyDown = ({ key, shiftKey, nativeEvent }: KeyboardEvent): void => {
    if (nativeEvent.isComposing) return;
    if (key === 'Enter') onFind(text, shiftKey ? -1 : 1);
    if (key === 'Escape') onClose();
  };
  const position = result && result.index >= 0 ? `${result.index + 1} of ${result.count}` : `${result?.count}+`;
  return (
    <search className="find-bar">
      <input
        ref={input}
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          onFind(target.value, 0);
        }}
        onKeyDown={onKeyDown}
      />
      <span className="dim" aria-live="polite">
        {text && result && (result.count ? position : 'No matches')}
      </span>
      <IconButton label="Previous match" icon={ChevronUp} data-repeats onClick={() => onFind(text, -1)} />
      <IconButton label="Next match" icon={ChevronDown} data-repeats onClick={() => onFind(text, 1)} />
      <IconButton label="Close find" icon={X} onClick={onClose} />
    </search>
  );
}
