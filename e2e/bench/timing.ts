import type { Page } from '@playwright/test';
import type { RequestInput, RequestName, RequestOutput } from '@shared/contract';
import type { App } from '../support/app';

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

export async function ask<Name extends RequestName>(
  app: App,
  name: Name,
  input: RequestInput<Name>,
): Promise<RequestOutput<Name>> {
  const asking = `recto.request('${name}', ${JSON.stringify(input)})`;
  const { value, error } = await app.window.evaluate<{ value: RequestOutput<Name>; error?: string }>(asking);
  const landed = value as { isDone?: boolean; summary?: string } | undefined;
  if (error || landed?.isDone === false) throw new Error(error ?? landed?.summary);
  return value;
}
