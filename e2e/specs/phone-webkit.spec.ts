import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { askWindow } from '../support/phone';
import { freePort } from '../support/relay';
import { expect, test } from '../support/test';
import { hasWebKit, WebKit } from '../support/webkit';

test('in WebKit it pairs, allows a command, and answers a page', async ({ app, model, sandbox }) => {
  test.skip(!hasWebKit, 'needs WebKitWebDriver');
  model.on('make it', { shell: 'touch made.txt' }, { say: 'All baked.' });
  const [id, browser] = [await app.open('claude'), await WebKit.start(sandbox)];
  await app.open('shell');
  await askWindow(app, 'settings.change', { phone: { enabled: true, port: await freePort() } });
  await expect(() => askWindow(app, 'phones.offer')).toPass();
  await browser.open((await askWindow(app, 'phones.status')).pairing.address);
  await askWindow(app, 'phones.confirm', { digits: (await browser.text('//output')).replace(' ', '') });

  await app.send(id, 'make it');
  expect(await browser.text('//section[@aria-label="Permission"]//pre')).toContain('touch made.txt');
  await browser.press('Allow');
  await expect.poll(() => existsSync(join(sandbox.project, 'made.txt'))).toBe(true);
  await app.reaches(id, 'idle');
});
