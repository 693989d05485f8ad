import type { Tab } from '@shared/app-state';
import { lazy, type ReactElement, Suspense } from 'react';
import { useReview } from './reviews';

const ChangesView = lazy(async () => ({ default: (await import('./ChangesView')).ChangesView }));

/** Has git look for the changes while the diff library is still loading. */
export function Changes({ tab }: { tab: Tab }): ReactElement {
  const controller = useReview(tab);
  return (
    <Suspense>
      <ChangesView tab={tab} controller={controller} />
    </Suspense>
  );
}
