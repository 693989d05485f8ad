import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { answersOnceThereAre } from '../support/pages';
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

  let connections = 0;
  const listener = createServer((socket) => socket.destroy()).unref();
  listener.on('connection', () => connections++);
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const outside = `http://127.0.0.1:${listener.address().port}`;
  const tricks = `<link rel="preconnect" href="${outside}"><meta http-equiv="refresh" content="0;${outside}">`;
  const form = `<form action="${outside}"><input name="flour"><button>Bake</button></form>`;
  await app.publish(id, 'menu.html', `<title>Menu</title>${tricks}${form}`);
  await browser.click('//li[contains(., "Menu")]/button');
  await browser.enterFrame('//iframe');
  // A frame gets the keyboard only by a click.
  await browser.click('//input[@name="flour"]');
  await browser.type('//input[@name="flour"]', 'Rye');
  await browser.press('Bake');
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([{ fields: { flour: 'Rye' } }]);
  expect(connections).toBe(0);
});
