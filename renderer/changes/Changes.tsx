import type { Tab } from '@shared/app-state';
import { lazy, type ReactElement, Suspense, useEffect, useState } from 'react';
import { ReviewController } from './review-controller';

const ChangesView = lazy(async () => ({ default: (await import('./ChangesView')).ChangesView }));

/** Has git look for the changes while the diff library is still loading. */
export function Changes({ tab }: { tab: Tab }): ReactElement {
  const [controller] = useState(() => new ReviewController(tab.id, tab.checkout));
  useEffect(() => controller.connect(), [controller]);
  return (
    <Suspense>
      <ChangesView tab={tab} controller={controller} />
    </Suspense>
  );
}
