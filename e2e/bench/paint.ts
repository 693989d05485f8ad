import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from '@playwright/test';

/** Looking into a frame costs CPU, so not while it loads. */
const LOOK_AFTER_MS = 400;

function firstPaint(): Promise<number> {
  return new Promise((resolve) =>
    new PerformanceObserver((list) => {
      const [paint] = list.getEntriesByName('first-contentful-paint');
      if (paint) resolve(performance.timeOrigin + paint.startTime);
    }).observe({ type: 'paint', buffered: true }),
  );
}

/** When the next page to be opened is first painted, by the wall clock. */
export async function nextPaint(window: Page): Promise<number> {
  const frame = await window.waitForEvent('framenavigated', (each) => /^recto-page:\/\/\w+\/$/.test(each.url()));
  await delay(LOOK_AFTER_MS);
  return frame.evaluate(firstPaint);
}
