import { pageKey } from '@shared/page';
import type { ReactElement } from 'react';
import type { StillPageProps } from '../base/still-page';
import { Problem } from '../ui/Problem';
import { useLoaded } from '../ui/use-loaded';
import { frameSourceOf, openPage } from './open-page';

/** A page to read, away from its tab: its scripts do not run, and it cannot be answered. */
export function StillPage({ page, revision, title }: StillPageProps): ReactElement | null {
  const { value, failure } = useLoaded(
    () => openPage({ page, revision, withScripts: false }),
    [pageKey(page), revision],
  );
  if (failure) return <Problem text={failure} />;
  if (!value) return null;
  return (
    <iframe
      className="still-page"
      title={title}
      {...frameSourceOf(value)}
      sandbox="allow-scripts"
      allow="focus-without-user-activation 'none'"
    />
  );
}
