import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { resize, seriousViolations } from '../support/desktop';
import { Repository } from '../support/repository';
import { expect, test } from '../support/test';

test('an account is added, and the sessions that a limit has stopped all go on there', async ({
  recto: app,
  sandbox,
  model,
}) => {
  sandbox.installAgents(['codex']);
  await app.launch(sandbox.project);
  await resize(app, 900, 600);
  const ids = [await app.open('codex'), await app.open('codex')];
  model.on('too much', { fail: 'limit' });
  for (const id of ids) await app.ask(id, 'hello');
  const meters = app.window.getByRole('list', { name: 'Quota' }).getByRole('listitem');
  await expect(meters).toHaveText([/codex \d+% left/]);

  await app.command('Settings');
  const settings = app.window.getByRole('region', { name: 'Accounts' });
  await settings.getByLabel('Account name').fill('default');
  await app.button('Add account').click();
  await expect(settings.getByRole('alert')).toContainText('default');
  await settings.getByLabel('Account name').fill('work');
  await app.button('Add account').click();
  await expect(app.tabs.last()).toContainText('Sign in to Codex: work');
  await app.recto('close', (await app.sessions())[2].id);
  await expect(meters).toHaveText([/\d+% left/, /work.* no figure/]);
  cpSync(join(sandbox.home, '.codex/config.toml'), join(sandbox.home, '.codex-work/config.toml'));

  await app.open('shell');
  for (const id of ids) await app.send(id, 'too much');
  await app.window.keyboard.press('Control+Shift+U');
  await expect(app.button('Continue all on work')).toBeVisible();
  await expect(app.button('Wait for the reset')).toHaveCount(1);
  expect(await seriousViolations(app)).toEqual([]);
  model.on('too much', { say: 'Went on.' });
  model.otherwise = () => [{ say: 'Went on.' }];
  await app.button('Continue all on work').click();
  for (const id of ids) await app.shows(id, 'Went on.');
  expect(await app.sessions()).toMatchObject([{ account: 'work' }, { account: 'work' }, {}]);
  await expect(meters.last()).toContainText(/\d+% left/);
});

test('a task waits for its time through a crash, says so, and starts when asked', async ({
  recto: app,
  sandbox,
  model,
}) => {
  Repository.at(sandbox.project, sandbox.env, { 'a.txt': 'a\n' });
  sandbox.installAgents(['pi']);
  await app.launch(sandbox.project);
  await app.open('shell');
  await resize(app, 900, 600);
  await app.command('New task');
  const dialog = app.window.getByRole('dialog');
  await dialog.getByLabel('Prompt').fill('Label the allergens');
  await dialog.getByLabel('When').selectOption('At a time…');
  await dialog.getByLabel('Time', { exact: true }).fill('25:00');
  await app.button('Queue task').click();
  await expect(dialog.getByRole('alert')).toContainText('"25:00" is not a time');
  await dialog.getByLabel('Time', { exact: true }).fill('2099-01-31 02:30');
  await expect(dialog).toContainText('Waits until Jan 31');
  await app.button('Queue task').click();
  await expect(dialog).toBeHidden();
  const row = () => app.window.getByText('Waits until Jan 31');
  await expect(row()).toBeVisible();

  await app.crash();
  await app.launch();
  await row().click();
  await expect(app.window.getByRole('dialog')).toContainText('Label the allergens');
  expect(model.requests).toEqual([]);
  await app.button('Start now').click();
  await expect.poll(() => model.heard).toContain('Label the allergens');
  await expect(row()).toHaveCount(0);
});

for (const agent of ['pi', 'copilot'])
  test(`${agent} takes Shift+Enter as a new line, shows a page, and takes a message unless a picker is open`, async ({
    app,
    model,
  }) => {
    const id = await app.open(agent);
    model.on('two', { mcp: 'publish_page', args: { title: 'Menu', content: 'Rye' } }, { say: 'It is shown.' });
    // Keys that come just after Copilot's start may not reach its input box.
    await expect(async () => {
      await app.press('Control+U');
      await app.type('one');
      await expect.poll(() => app.screen(id), { timeout: 3000 }).toMatch(/\bone *$/m);
    }).toPass({ timeout: 45_000 });
    await app.press('Shift+Enter');
    await app.type('two');
    await app.shows(id, /one *\n.*two/);
    await app.press('Enter');
    await expect(app.page.getByText('Rye')).toBeVisible();
    await app.shows(id, 'It is shown.');
    expect(model.heard).toContain('one\ntwo');
    expect(model.requests.at(-1).body).not.toContain('Recto is closed');

    await app.composer.fill('from the box');
    await app.composer.press('Enter');
    await expect.poll(() => model.heard).toContain('from the box');
    await app.reaches(id, 'idle');
    await app.send(id, '/model');
    await app.shows(id, /navigate|to select|Model Name/i);
    await app.composer.fill('into the picker');
    await app.composer.press('Enter');
    await expect(app.window.getByText(/Not sent/)).toBeVisible();
    expect(await app.screen(id)).not.toContain('into the picker');
  });

test('an agent that was added can be given its flags later', async ({ app, sandbox }) => {
  await app.command('Settings');
  const others = app.window.getByRole('region', { name: 'Other agents' });
  await others.getByLabel('Name', { exact: true }).fill('Baker');
  await others.getByLabel('Command').fill('cat');
  await others.getByLabel('Variables').fill('OVEN="very hot"');
  await app.button('Add').click();
  await app.button('Edit Baker').click();
  await others.getByLabel('Flags for a first prompt').fill('{promptFile}');
  await app.button('Save').click();
  await expect
    .poll(() => JSON.parse(sandbox.read(sandbox.data('settings.json'))).customAgents)
    .toEqual([{ id: 'baker', name: 'Baker', command: 'cat', promptFlags: '{promptFile}', env: { OVEN: 'very hot' } }]);
});
