import type { ReactElement } from 'react';

/** Says why something failed, and a screen reader announces it. With no `text` it draws nothing. */
export function Problem({ text, className = '' }: { text?: string; className?: string }): ReactElement | null {
  if (!text) return null;
  return (
    <p className={`warn ${className}`} role="alert">
      {text}
    </p>
  );
}
