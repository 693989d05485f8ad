import type { ReactElement, ReactNode } from 'react';

/** What a view shows in place of content. With `isFailure`, a screen reader announces it. */
export function Empty({
  title,
  isFailure,
  children,
}: {
  title: string;
  isFailure?: boolean;
  children?: ReactNode;
}): ReactElement {
  return (
    <div className="empty" role={isFailure ? 'alert' : undefined}>
      <h2>{title}</h2>
      {children && <p className="selectable">{children}</p>}
    </div>
  );
}
