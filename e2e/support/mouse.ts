import type { Locator } from '@playwright/test';
import type { App } from './app';

/** As a hand does it, with time between the presses for the window to change. Playwright's own leaves none. */
export async function doubleClick({ window }: App, target: Locator): Promise<void> {
  await target.hover();
  // The window's clock stands still meanwhile. On a busy machine the presses could otherwise be too far apart for a double click.
  await window.evaluate(() => {
    const now = performance.now();
    performance.now = () => now;
  });
  for (const clickCount of [1, 2]) {
    await window.mouse.down({ clickCount });
    await window.mouse.up({ clickCount });
    if (clickCount === 2) break;
    await window.waitForTimeout(150);
    await window.evaluate(() => new Promise(requestAnimationFrame));
  }
  await window.evaluate(() => Reflect.deleteProperty(performance, 'now'));
}
