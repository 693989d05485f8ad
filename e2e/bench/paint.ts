import { setTimeout as delay } from 'node:timers/promises';
import type { Frame, Page } from '@playwright/test';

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

function isPage(frame: Frame): boolean {
  return /^recto-page:\/\/\w+\/$/.test(frame.url());
}

/**
 * When the next page to be opened is first painted, by the wall clock. If a long page has replaced its first screen by
 * the time that we look, it is the later time at which the whole page was painted.
 */
export async function nextPaint(window: Page): Promise<number> {
  const frame = await window.waitForEvent('framenavigated', isPage);
  await delay(LOOK_AFTER_MS);
  return frame.evaluate(firstPaint).catch((error: unknown) => {
    const whole = window.frames().find((each) => each !== frame && isPage(each));
    if (!whole) throw error;
    return whole.evaluate(firstPaint);
  });
}
