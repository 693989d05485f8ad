import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { LIMITS } from '@shared/limits';
import type { Answer } from '@shared/page';
import type { Step } from '../model/dialect';
import type { ModelServer } from '../model/server';
import type { App } from './app';
import { repository } from './sandbox';
import { expect } from './test';

export const CACHE_FORM = `# Pick a cache for the menu

The menu changes a few times a day and is read 40 times a second.

| Option | p99 | New parts | Stale for |
|---|---|---|---|
| In-process map | 2 ms | none | up to 60 s |
| Redis | 4 ms | one server | never |
| Materialised view | 11 ms | a migration | until refreshed |

I suggest the in-process map, expiring after 60 seconds.

## Which should I build?

<form>
<label><input type="radio" name="cache" value="memory" checked> In-process map <small>· smallest change</small></label>
<label><input type="radio" name="cache" value="redis"> Redis <small>· right if you add a second server</small></label>
<label>Why <input name="why"></label>
<button value="build">Build it</button>
</form>
`;

export const PUBLISH_FORM: Step = { mcp: 'publish_page', args: { title: 'Pick a cache', content: CACHE_FORM } };

/** Has the agent publish the form, and waits for its turn to end. */
export async function askForForm(app: App, model: ModelServer, id: string): Promise<void> {
  model.on('our options', PUBLISH_FORM);
  await app.ask(id, 'what are our options?');
  await expect(app.page.getByLabel('Why')).toBeVisible();
}

export async function answerForm(app: App, why: string): Promise<void> {
  await app.page.getByLabel('Redis').check();
  await app.page.getByLabel('Why').fill(why);
  await app.page.getByRole('button', { name: 'Build it' }).click();
}

export async function expectDelivered(app: App, model: ModelServer, why: string): Promise<void> {
  await expect.poll(() => model.results.join()).toContain(`"fields":{"cache":"redis","why":"${why}"}`);
  await expect(app.pane.getByRole('status')).toHaveText('Delivered');
}

export function fixture(name: string): string {
  return readFileSync(join(repository, 'e2e', 'fixtures', name), 'utf8');
}

/** Publishes a page and brings it to the front. */
export async function showPage(app: App, id: string, file: string, content: string | Uint8Array): Promise<string> {
  const name = await app.publish(id, file, content, '--title', file);
  await chip(app, file).click();
  await expect(app.pane.locator(`iframe[title="${file}"]`)).toBeVisible();
  return name;
}

export function chip(app: App, title: string): Locator {
  return app.pane.getByRole('navigation').getByRole('button', { name: title });
}

export async function choose(app: App, item: string): Promise<void> {
  await app.button('More for this page').click();
  await app.window.getByRole('menuitem', { name: item }).click();
}

/** The session's answers, once there are this many. */
export async function answersOnceThereAre(count: number, app: App, id: string): Promise<Answer[]> {
  await expect.poll(() => app.savedAnswers(id)).toHaveLength(count);
  return app.savedAnswers(id);
}

/** A page takes one answer a second. */
export async function waitOutRateLimit(last: Answer | undefined): Promise<void> {
  await expect.poll(() => Date.now() - Date.parse(last?.submittedAt ?? '')).toBeGreaterThan(LIMITS.answerIntervalMs);
}

/** Selects these words in the page, and pins a comment to them. */
export async function commentOn(app: App, words: string, comment: string): Promise<void> {
  await expect(app.page.getByText(words).first()).toBeVisible();
  await app.page.locator('body').evaluate((_body, wanted) => window.find(wanted, true, false, true), words);
  await app.button('Add a comment').click();
  await app.window.getByRole('textbox', { name: 'Comment', exact: true }).fill(comment);
  await app.window.keyboard.press('Enter');
}

/** Sends a review or a preview's comments from a checkout that has no agent, and picks its shell to get them. */
export async function sendToShell(app: App): Promise<void> {
  await app.button('Send to agent').click();
  await app.window.getByRole('option', { name: /no agent/ }).click();
}
