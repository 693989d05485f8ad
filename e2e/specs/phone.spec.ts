import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { QUESTION } from '../support/asking';
import { seriousViolations } from '../support/desktop';
import { askWindow } from '../support/phone';
import { expect, test } from '../support/test';

test('a phone allows a command and answers a question, and the desk’s view stays', async ({
  app,
  phone,
  model,
  sandbox,
}) => {
  model.on('make it', { shell: 'touch made.txt' }, QUESTION.claude, { say: 'All baked.' });
  const id = await app.open('claude');
  const shell = await app.open('shell');
  await phone.pair();
  await app.send(id, 'make it');
  await expect(phone.inbox.getByRole('region', { name: 'Permission' })).toContainText('touch made.txt');
  await expect(phone.button('Don’t ask again')).toHaveCount(0);
  for (const colorScheme of ['dark', 'light'] as const) {
    await phone.page.emulateMedia({ colorScheme });
    await expect(phone.button('Allow')).toBeEnabled();
    expect(await seriousViolations({ window: phone.page })).toEqual([]);
  }
  await phone.button('Allow').tap();
  await expect.poll(() => existsSync(join(sandbox.project, 'made.txt'))).toBe(true);

  await phone.inbox.getByRole('checkbox', { name: 'Spelt' }).tap();
  await phone.button('Send to agent').tap();
  await expect.poll(() => model.results.join()).toContain('Spelt');
  await expect(phone.inbox).toContainText('All baked.');
  await app.isInFront(shell);
});

test('Settings turn it on, and a typed code pairs once its digits are confirmed', async ({ app, phone }) => {
  await app.command('Settings');
  const section = app.window.getByRole('region', { name: 'Phone' });
  await expect(app.button('Pair a phone')).toBeDisabled();
  await askWindow(app, 'settings.change', { phone: { port: phone.port } });
  await section.getByRole('checkbox', { name: 'Answer from a phone' }).click();
  const address = section.getByRole('textbox', { name: 'proxy’s address' });
  await address.fill('http://laptop.lan');
  await address.press('Enter');
  await expect(section.getByRole('alert')).toContainText('must begin with https://');
  await address.fill(` ${new URL(phone.origin).host}/`);
  await address.press('Enter');
  await expect(section.getByText(phone.origin, { exact: true })).toBeVisible();
  await app.button('Pair a phone').click();
  const dialog = app.window.getByRole('dialog', { name: 'Pair a phone' });
  const code = await dialog.getByRole('status', { name: 'Pairing code' }).innerText();
  await expect(dialog.getByRole('textbox', { name: 'Pairing address' })).toHaveValue(`${phone.origin}/#pair=${code}`);
  await expect(dialog.getByRole('img', { name: 'QR code' })).toBeVisible();
  expect(await seriousViolations(app)).toEqual([]);

  await phone.page.goto(phone.origin);
  const typed = phone.page.getByRole('textbox', { name: 'Pairing code' });
  await typed.fill('AAAA-AAAA');
  await phone.button('Pair').tap();
  await expect(phone.page.getByRole('alert')).toContainText('not the code');
  expect(await seriousViolations({ window: phone.page })).toEqual([]);
  await typed.fill(code.toLowerCase());
  await phone.button('Pair').tap();
  const digits = await phone.page.getByRole('status', { name: 'Digits' }).innerText();
  await expect(dialog.getByRole('status', { name: 'Digits' })).toHaveText(digits);
  await app.button('Confirm').click();
  await phone.isConnected();
  await app.button('Done').click();
  await expect(section.getByRole('listitem')).toContainText('connected now');
  await section.getByRole('button', { name: 'Remove' }).click();
  await expect(phone.page.getByRole('alert')).toContainText('has been removed');
});

test('with the computer out of reach it says so, opens all the same, allows nothing, and keeps a draft', async ({
  app,
  phone,
  model,
}) => {
  model.on('ask me', QUESTION.claude, { shell: 'touch made.txt' });
  const id = await app.open('claude');
  await phone.pair();
  await phone.hasKeptApp();
  await app.send(id, 'ask me');
  const own = () => phone.inbox.getByRole('textbox');
  await own().waitFor();

  phone.network.cut();
  await expect(phone.trouble).toContainText('The computer cannot be reached.');
  await own().fill('Barley, from the train');
  await phone.page.reload();
  await expect(phone.trouble).toBeVisible();
  await expect(own()).toHaveValue('Barley, from the train');
  phone.network.restore();
  await expect(app.page.getByRole('textbox')).toHaveValue('Barley, from the train');
  await expect(phone.trouble).toBeHidden();
  await phone.button('Send to agent').tap();

  await expect(phone.button('Allow')).toBeEnabled();
  phone.network.cut();
  await expect(phone.button('Allow')).toBeDisabled();
  expect(model.results.join()).toContain('Barley, from the train');
});

test('a phone stays paired across restarts, is served with no window, and is cut off when removed', async ({
  app,
  phone,
  sandbox,
}) => {
  await phone.pair();
  const isExportable = await phone.page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const store = (await done(indexedDB.open('keyval-store'))).transaction('keyval').objectStore('keyval');
    const { privateKey } = await done(store.get('key'));
    return crypto.subtle.exportKey('jwk', privateKey).then(
      () => true,
      () => false,
    );
  });
  expect([isExportable, await phone.context.cookies()]).toEqual([false, []]);

  await app.quit();
  await expect(phone.trouble).toBeVisible();
  const serving = sandbox.run('recto', ['serve']);
  await phone.context.close();
  await phone.launch();
  await phone.page.goto(phone.origin);
  await phone.isConnected();

  await app.launch();
  await serving;
  await expect.poll(() => askWindow(app, 'phones.status')).toMatchObject({ phones: [{ isConnected: true }] });
  await askWindow(app, 'phones.remove', (await askWindow(app, 'phones.status')).phones[0]);
  await expect(phone.page.getByRole('alert')).toContainText('has been removed');
  expect(await phone.page.evaluate(() => localStorage['last-heard'])).not.toContain('tabs');
  await phone.page.reload();
  await expect(phone.page.getByRole('textbox', { name: 'Pairing code' })).toBeVisible();
});
