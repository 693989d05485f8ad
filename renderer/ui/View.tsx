import type { ReactElement, ReactNode } from 'react';
import { useEffect, useRef } from 'react';
import { showView } from '../app/view';
import './view.css';
import type { KeyboardEvent } from 'react';

/** A screen in place of the tabs. Escape goes back to them. */
export function View({ label, children }: { label: string; children: ReactNode }): ReactElement {
  const element = useRef<HTMLElement>(null);
  useEffect(() => (element.current?.querySelector<HTMLElement>('input, button') ?? element.current)?.focus(), []);
  const onKeyDown = ({ key, defaultPrevented, nativeEvent }: KeyboardEvent): void => {
    if (key === 'Escape' && !defaultPrevented && !nativeEvent.isComposing) showView('tabs');
  };
  return (
    <section ref={element} className="view" aria-label={label} tabIndex={-1} onKeyDown={onKeyDown}>
      {children}
    </section>
  );
}
