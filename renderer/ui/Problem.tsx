import type { ReactElement } from 'react';

interface Props {
  text?: string;
  className?: string;
  /** For the refusal of a form that may reach past the bottom of a small window. */
  scrollsIntoView?: boolean;
}

function scrollTo(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** Says why something failed, and a screen reader announces it. With no `text` it draws nothing. */
export function Problem({ text, className = '', scrollsIntoView }: Props): ReactElement | null {
  if (!text) return null;
  return (
    <p className={`warn ${className}`} role="alert" ref={scrollsIntoView ? scrollTo : undefined}>
      {text}
    </p>
  );
}
