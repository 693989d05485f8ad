import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/test';

test('tabs are renamed, dragged, moved and switched', async ({ app }) => {
  for (const name of ['<b>one</b>', 'two', 'three']) {
    await app.open('shell');
    await expect(app.tabs.last()).toContainText('bakery');
    await app.tabs.last().dblclick();
    await app.window.keyboard.type(`${name}\n`);
    await expect(app.tabs.last()).toContainText(name);
  }
  await app.tabs.last().dragTo(app.tabs.first(), { targetPosition: { x: 5, y: 10 } });
  await expect(app.tabs).toContainText(['three', '<b>one</b>', 'two']);
  await app.press('Control+Shift+PageDown');
  await expect(app.tabs).toContainText(['<b>one</b>', 'three', 'two']);
  const selected = app.window.getByRole('tab', { selected: true });
  await app.press('Control+Tab');
  await expect(selected).toContainText('two');
  await app.press('Control+Shift+Tab', 'Control+Shift+Tab');
  await expect(selected).toContainText('one');
});

test('a session starts in a picked folder, with default and extra arguments', async ({ app, sandbox }) => {
  for (const folder of ['shop/web/cart', 'node_modules/left-pad', 'build/out'])
    mkdirSync(join(sandbox.project, folder), { recursive: true });
  sandbox.write('.gitignore', 'build/\r\n');
  await app.open('shell');
  await app.press('Control+,');
  await app.window.getByLabel('Shell', { exact: true }).fill('--norc "open');
  await expect(app.window.getByRole('alert')).toContainText('A quote is not closed');
  await app.window.getByLabel('Shell', { exact: true }).fill('--norc');
  await app.button('Done').click();

  await app.press('Control+Shift+N');
  await expect(app.window.getByRole('listbox').getByRole('option')).toHaveText([
    /^bakery/,
    'shop',
    'shop/web',
    'shop/web/cart',
  ]);
  await app.window.keyboard.type('swc');
  await app.window.getByLabel('Arguments').fill(`-c 'echo "in $PWD"; tr "\\0" " " < /proc/$$/cmdline; :'`);
  await app.window.keyboard.press('Enter');
  await expect(app.terminal).toContainText(/cart.*bash --norc -c echo/);
  await expect(app.button('Workspace: bakery')).toBeVisible();
});

test('several workspaces are open, each named so that it cannot be mistaken', async ({ app, sandbox }) => {
  const twin = join(sandbox.home, 'archive', 'bakery');
  mkdirSync(twin, { recursive: true });
  await app.open('shell');
  await app.open('shell');
  await app.create('shell', [], twin);
  await expect(app.tabs).toHaveCount(1);
  await app.button('Workspace: archive/bakery').click();
  await app.window.getByRole('menuitem', { name: /^home\/bakery/ }).click();
  await expect(app.tabs).toHaveCount(2);

  await app.press('Control+Shift+P');
  await app.window.keyboard.type('close work\n');
  await app.button('Close workspace').click();
  await expect(app.button('Workspace: bakery')).toBeVisible();
  await expect.poll(async () => (await app.sessions()).map(({ dir }) => dir)).toEqual([twin]);
});
