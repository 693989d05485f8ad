// The reviews that were last on show, so that going back to one draws it at once.
import type { Tab } from '@shared/app-state';
import { use, useEffect, useState } from 'react';
import { taskAt, useApp } from '../base/app-store';
import { IsOnShowContext } from '../base/CheckoutFrame';
import { ReviewController } from './review-controller';

/** Each holds its diff, so memory stays level however many tasks are visited. */
const REVIEWS_KEPT = 4;

/** The one that was shown last comes last. */
const kept = new Map<string, ReviewController>();

function reviewOf({ id, checkout }: Tab): ReviewController {
  const key = `${id} ${checkout}`;
  const controller =
    kept.get(key) ?? new ReviewController(id, checkout, taskAt(useApp.getState(), checkout)?.id ?? key);
  kept.delete(key);
  kept.set(key, controller);
  for (const old of [...kept.keys()].slice(0, -REVIEWS_KEPT)) kept.delete(old);
  return controller;
}

/** The review of a tab's checkout, which Changes and Files share. It follows the checkout while the caller is on show. */
export function useReview(tab: Tab): ReviewController {
  const [controller] = useState(() => reviewOf(tab));
  const isOnShow = use(IsOnShowContext);
  useEffect(() => (isOnShow ? controller.connect() : undefined), [controller, isOnShow]);
  return controller;
}
