import type { KeyboardEvent, ReactElement, ReactNode } from 'react';
import { useEffect, useRef } from 'react';
import './view.css';

interface Props {
  label: string;
  /** What Escape does. */
  onClose(): void;
  children: ReactNode;
}

/** A screen in place of the tabs. */
export function View({ label, onClose, children }: Props): ReactElement {
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    // A part of the view may have taken the keyboard already.
    if (!element.current?.contains(document.activeElement))
      (element.current?.querySelector<HTMLElement>('input, button') ?? element.current)?.focus();
  }, []);
  const onKeyDown = ({ key, defaultPrevented, nativeEvent }: KeyboardEvent): void => {
    if (key === 'Escape' && !defaultPrevented && !nativeEvent.isComposing) onClose();
  };
  return (
    <section ref={element} className="view" aria-label={label} tabIndex={-1} onKeyDown={onKeyDown}>
      {children}
    </section>
  );
}
