import type { Locator } from '@playwright/test';
import type { App } from './app';

/** As a hand does it, with time between the presses for the window to change. Playwright's own leaves none. */
export async function doubleClick({ window }: App, target: Locator): Promise<void> {
  await target.hover();
  for (const clickCount of [1, 2]) {
    await window.mouse.down({ clickCount });
    await window.mouse.up({ clickCount });
    if (clickCount === 1) await window.waitForTimeout(150);
  }
}
