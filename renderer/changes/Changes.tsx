import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { onFirstUse } from '../ui/on-first-use';
import { useReview } from './reviews';

const ChangesView = onFirstUse(async () => (await import('./ChangesView')).ChangesView);

/** Has git look for the changes while the diff library is still loading. */
export function Changes({ tab }: { tab: Tab }): ReactElement {
  const controller = useReview(tab);
  return <ChangesView tab={tab} controller={controller} />;
}
