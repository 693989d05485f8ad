import type { Page } from '@playwright/test';

export function timeRequest(window: Page, name: string, input: object): Promise<number> {
  return window.evaluate(`(async () => {
    const start = performance.now();
    const { error } = await recto.request('${name}', ${JSON.stringify(input)});
    if (error) throw new Error(error);
    return performance.now() - start;
  })()`);
}

export async function timed(task: () => unknown): Promise<number> {
  const start = performance.now();
  await task();
  return performance.now() - start;
}
