// The reviews that were last on show stay drawn and laid out, out of sight, so that going back to one only paints it.
import type { Tab } from '@shared/app-state';
import { type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { IsOnShowContext } from '../base/CheckoutFrame';
import { useShownViews } from '../base/checkout-view';
import { Changes } from '../changes/Changes';
import { faultBlock, Guard } from '../ui/Guard';
import { ViewAndBeside } from './CheckoutLayout';

/** Each holds a screen of coloured code. */
const REVIEWS_DRAWN = 3;

function keyOf({ id, checkout }: Tab): string {
  return `${id} ${checkout}`;
}

/** `front` is the tab whose Changes are on show, if any. */
export function Reviews({ front }: { front: Tab | undefined }): ReactElement[] {
  const tabs = useApp((state) => state.tabs);
  const views = useShownViews();
  const [recent, setRecent] = useState<string[]>([]);
  const frontKey = front && keyOf(front);
  const drawn = tabs.filter(
    // Files draws the same comments, and only one box can be the one that is written in.
    (tab) => recent.includes(keyOf(tab)) && views.get(tab.id)?.view !== 'files',
  );
  if (frontKey && recent.at(-1) !== frontKey)
    setRecent([...recent.filter((key) => key !== frontKey), frontKey].slice(-REVIEWS_DRAWN));
  else if (drawn.length < recent.length) setRecent(recent.filter((key) => drawn.some((tab) => keyOf(tab) === key)));
  // In an order that never changes, since an element that is moved loses its place.
  return drawn
    .toSorted((a, b) => a.id.localeCompare(b.id))
    .map((tab) => {
      const isOnShow = keyOf(tab) === frontKey;
      return (
        <div key={keyOf(tab)} className="review-layer" data-is-on-show={isOnShow}>
          <Guard name="This view" shows={isOnShow} fallback={faultBlock}>
            <IsOnShowContext value={isOnShow}>
              <ViewAndBeside tab={tab} View={Changes} />
            </IsOnShowContext>
          </Guard>
        </div>
      );
    });
}
