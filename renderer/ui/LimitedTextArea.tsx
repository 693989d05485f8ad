import { bytesOf } from '@shared/limits';
import { type ComponentProps, type ReactElement, type RefObject, useEffect, useEffectEvent, useRef } from 'react';
import { previewOf } from './text-size';

export interface Overflow {
  /** How large the box's text would have become. */
  bytes: number;
  /** What was kept out. Absent for a key or an input method, whose few characters are not worth keeping. */
  pasted?: string;
}

interface Props extends ComponentProps<'textarea'> {
  value: string;
  limitBytes: number;
  onOverflow(overflow: Overflow): void;
  ref?: RefObject<HTMLTextAreaElement | null>;
}

/**
 * Refuses text past a limit before it enters the box, where laying out megabytes would freeze the window.
 * A `value` that is already past it is shown by its start, and cannot be edited.
 */
export function LimitedTextArea({ value, limitBytes, onOverflow, ref, ...rest }: Props): ReactElement {
  const ownRef = useRef<HTMLTextAreaElement>(null);
  const box = ref ?? ownRef;
  const check = useEffectEvent((event: InputEvent): void => {
    const { value: text, selectionStart, selectionEnd } = event.target as HTMLTextAreaElement;
    const added = event.inputType === 'insertLineBreak' ? '\n' : event.data;
    if (!added) return;
    const bytes = bytesOf(text.slice(0, selectionStart) + added + text.slice(selectionEnd));
    if (bytes <= limitBytes) return;
    event.preventDefault();
    onOverflow({ bytes, pasted: event.inputType.startsWith('insertFrom') ? added : undefined });
  });
  useEffect(() => {
    // React's onBeforeInput is another event, which does not say how the text came.
    const element = box.current;
    element?.addEventListener('beforeinput', check);
    return () => element?.removeEventListener('beforeinput', check);
  }, [box]);

  const isOversize = bytesOf(value) > limitBytes;
  return <textarea {...rest} ref={box} value={isOversize ? previewOf(value) : value} readOnly={isOversize} />;
}
