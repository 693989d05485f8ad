import type { Step } from '../model/dialect';
import type { ModelServer } from '../model/server';
import type { App } from './app';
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
