import { readdirSync } from 'node:fs';
import { listHistory, rectoJson, searchHistory } from '../support/conversations';
import { chip } from '../support/pages';
import { unpackDataFolder } from '../support/stored-data';
import { expect, test } from '../support/test';

test('the data folder of 0.1.0 opens whole', async ({ recto: app, sandbox }) => {
  unpackDataFolder('0.1.0', sandbox);
  await app.launch();
  await expect(app.tabs).toHaveText([/Menu work/, /sleep 600/]);
  expect(await app.window.evaluate(() => [innerWidth, matchMedia('(prefers-color-scheme: dark)').matches])).toEqual([
    1200,
    true,
  ]);
  await expect(app.composer).toHaveValue('half a thought');
  await expect(app.window.getByText('shot.png')).toBeVisible();

  const [{ id }] = await app.sessions();
  await app.reaches(id, 'idle');
  expect(await rectoJson(sandbox, 'pages', id)).toMatchObject([
    { name: '01-plan', revision: 2, answers: [{ stage: 'delivered' }] },
    { name: '02-cache', hasDraft: true, answers: [{ stage: 'saved' }] },
  ]);
  await expect(app.page.getByLabel('Why')).toHaveValue('not sent yet');
  expect(JSON.parse((await app.webpane(id, ['answers'])).stdout)).toMatchObject([
    { fields: { cache: 'redis', why: 'shared' } },
  ]);
  await chip(app, 'Plan').click();
  await app.button('Earlier revision').click();
  await expect(app.page.getByText('First draft')).toBeVisible();

  await app.button('Runs').click();
  await expect(app.window.frameLocator('iframe[title="Result"]').getByText('Forty loaves.')).toBeVisible();
  expect(await listHistory(sandbox)).toEqual([]);
  await app.recto('history', 'restore', sandbox.data('archives', readdirSync(sandbox.data('archives'))[0]));
  expect(await searchHistory(sandbox, 'sourdough')).toMatchObject([{ agent: 'claude', pages: 1 }]);
  await expect(app.window.getByRole('alert')).toHaveCount(0);
});
