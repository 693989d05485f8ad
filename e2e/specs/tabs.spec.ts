import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { AppState } from '@shared/app-state';
import { CHANNELS } from '@shared/bridge';
import type { App } from '../support/app';
import { doubleClick } from '../support/mouse';
import { showPage } from '../support/pages';
import { onView } from '../support/terminal';
import { expect, test } from '../support/test';

/** Sends the window the real state with a change in it. */
async function showState(app: App, change: (state: AppState) => void): Promise<void> {
  const { value: state } = await app.window.evaluate(() => Reflect.get(window, 'recto').request('app.state'));
  change(state);
  await app.electron.evaluate(
    ({ BrowserWindow }, [channel, state]) =>
      BrowserWindow.getAllWindows()[0]?.webContents.mainFrame.send(channel, 'state', state),
    [CHANNELS.event, state],
  );
}

test('tabs are renamed, dragged, moved and switched', async ({ app }) => {
  for (const name of ['<b>one</b>', 'two', 'three']) {
    await app.open('shell');
    await expect(app.tabs.last()).toContainText('bakery');
    await app.tabs.last().dblclick();
    await app.window.keyboard.type(`${name}\n`);
    await expect(app.tabs.last()).toContainText(name);
  }
  await app.tabs.last().dragTo(app.tabs.first(), { targetPosition: { x: 20, y: 4 } });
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
  const settings = () => JSON.parse(sandbox.read(sandbox.data('settings.json')));
  await app.window.getByLabel('Live sessions at most').selectText();
  await app.window.keyboard.type('300\n');
  await expect(app.window.getByRole('alert')).toHaveText('Not saved. Give a whole number from 1 to 256.');
  await app.window.getByLabel('Shell', { exact: true }).pressSequentially('--norc "open');
  await app.window.keyboard.press('Escape');
  await expect(app.window.getByRole('alert')).toContainText('“Shell” was not saved. A quote is not closed');
  await app.button('Dismiss').click();
  expect([settings().liveSessions, settings().agentArguments]).toEqual([undefined, undefined]);
  await app.press('Control+,');
  await app.window.getByLabel('Shell', { exact: true }).fill('--norc');
  await app.window.keyboard.press('Escape');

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

  mkdirSync(join(sandbox.home, 'code'));
  await app.press('Control+Shift+N');
  await app.window.keyboard.type('~/code\n\n');
  await expect(app.button('Workspace: code')).toBeVisible();
  expect((await app.sessions()).slice(2)).toMatchObject([{ dir: join(sandbox.home, 'code') }]);
});

test('no key or click acts on what is behind a dialog, and a quiet job is not closed unasked', async ({ app }) => {
  await app.open('shell');
  await app.open('shell');
  const id = await app.open('shell');
  await showPage(app, id, 'wall.html', '<form><button style="position: fixed; inset: 0">Approve</button></form>');
  const dialog = app.window.getByRole('dialog');
  await app.press('Control+,');
  await expect(dialog).toBeVisible();
  for (const key of ['W', 'T', 'P']) await app.window.keyboard.press(`Control+Shift+${key}`);
  await doubleClick(app, app.button('Done'));
  await expect(dialog).toBeHidden();

  await doubleClick(app, app.button('Choose an agent'));
  await expect(app.window.getByRole('menu')).toBeVisible();
  await app.window.keyboard.press('Control+Shift+W');
  await app.window.keyboard.press('Escape');

  await app.send(id, 'cat -v');
  await app.shows(id, 'cat -v');
  await app.reaches(id, 'idle');
  await app.press('Control+Shift+W');
  await expect(dialog).toContainText('It is running cat -v.');
  await app.window.keyboard.down('Escape');
  await expect(app.terminal.locator('textarea')).toBeFocused();
  await app.window.keyboard.down('Escape');
  await app.window.keyboard.up('Escape');
  await app.type('typed');
  await app.shows(id, /^typed$/m);
  expect([await app.savedAnswers(id), (await app.sessions()).length]).toEqual([[], 3]);

  await app.tabs.first().hover();
  await doubleClick(app, app.tabs.first().locator('.tab-close'));
  await expect(app.tabs).toHaveCount(2);
  await doubleClick(app, app.button('New session'));
  await expect(app.tabs).toHaveCount(3);
  await expect(dialog).toBeHidden();
  await app.reaches((await app.sessions())[2].id, 'idle');
  expect(await app.sessions()).toHaveLength(3);
});

test('several workspaces are open, each named so that it cannot be mistaken', async ({ app, sandbox }) => {
  const twin = join(sandbox.home, 'archive', 'bakery');
  mkdirSync(twin, { recursive: true });
  await app.open('shell');
  await app.open('shell');
  await app.create('shell', [], twin);
  await expect(app.tabs).toHaveCount(3);
  await app.button('Fold the sidebar').click();
  await expect(app.tabs).toHaveCount(1);
  await app.button('Workspace: archive/bakery').click();
  await app.window.getByRole('menuitem', { name: /^home\/bakery/ }).click();
  await expect(app.tabs).toHaveCount(2);

  rmSync(sandbox.project, { recursive: true });
  for (const [from, to] of [
    ['home', 'archive'],
    ['archive', 'home'],
  ]) {
    await app.button(`Workspace: ${from}/bakery`).click();
    await app.window
      .getByRole('menuitem', { name: `${to}/bakery` })
      .first()
      .click();
  }
  await expect(app.window.getByRole('region', { name: 'Workspace file' })).toContainText('moved or deleted');
  await app.button('Close this workspace').click();
  await app.button('Close workspace').click();
  await expect(app.button('Workspace: bakery')).toBeVisible();
  await expect.poll(async () => (await app.sessions()).map(({ dir }) => dir)).toEqual([twin]);
});

test('what cannot be drawn or reached costs only its own place', async ({ app }) => {
  await app.open('shell');
  const id = await app.open('shell');
  await expect(app.terminal).toContainText('$');
  await app.electron.evaluate(({ BrowserWindow }) => {
    // Or a real state could replace a changed one before it is checked.
    Object.assign(BrowserWindow.getAllWindows()[0]?.webContents ?? {}, { send: () => {} });
  });
  const size = (): Promise<number[]> => onView(app, ({ cols, rows }) => [cols, rows]);
  const sizeBefore = await size();
  const showTab = (change: object): Promise<void> =>
    showState(app, ({ tabs }) => Object.assign(tabs.at(-1) ?? {}, change));
  /** React throws when asked to draw a plain object. */
  const undrawable = { not: 'text' };
  const alerts = app.window.getByRole('alert');

  const unreachable = 'The PTY host (process 123) is not answering. This session carries on when it does.';
  await showTab({ unreachable });
  await expect(app.tabs.last().getByRole('img', { name: 'Unreachable' })).toBeVisible();
  await expect(app.terminal.getByRole('status')).toHaveText(unreachable);
  expect(await size()).toEqual(sizeBefore);
  await showTab({ unreachable, state: 'suspended', terminalId: undefined });
  await expect(app.terminal).toHaveText(unreachable);

  await showTab({ state: 'constructor', status: { costUsd: 'much', updatedAt: 'soon' }, limit: { resetsAt: 'soon' } });
  await expect(app.tabs.last().getByRole('img', { name: 'Unknown' })).toBeVisible();
  await expect(app.strip).toContainText('Usage limit reached.');
  await expect(app.strip).not.toContainText(/NaN|Invalid|much/);

  await app.callUpComposer();
  await showTab({
    title: undrawable,
    unreachable: undrawable,
    unavailable: undrawable,
    hasPages: true,
    conversations: null,
  });
  await expect(app.tabs).toHaveText([/bakery/, 'This tab could not be drawn.']);
  await expect(alerts).toHaveText([
    /^The session’s heading could not/,
    /^The terminal could not/,
    /^The session’s status could not/,
    /^The pane could not/,
  ]);
  await expect(app.composer).toBeEditable();
  await app.button('Try again').first().click();
  await expect(alerts).toHaveCount(4);
  await showTab({});
  await expect(alerts).toHaveCount(0);
  await expect(app.terminal).toContainText('$');

  await showState(app, (state) => {
    const item = { key: 'good', sessionId: id, title: 'Good', kind: 'constructor', text: '', since: 'soon' };
    Object.assign(state, { inbox: [{ ...item, key: 'bad', title: undrawable }, item] });
    Object.assign(state.settings, { customAgents: null });
  });
  await app.button(/^Inbox/).click();
  await expect(app.window.getByRole('dialog').getByRole('listitem')).toHaveText([/^This item could not/, /^Good/]);
  await app.window.keyboard.press('Control+,');
  await expect(app.window.getByRole('dialog', { name: 'This dialog could not be drawn.' })).toBeVisible();
  await showTab({ title: undrawable });
  await expect(app.window.getByText('This tab could not be drawn.')).toBeVisible();
  await app.button('Try again').click();
  await app.button('Done').click();

  await app.tabs.filter({ hasText: 'could not be drawn' }).press('Delete');
  await app.button('Close tab').click();
  await expect.poll(() => app.sessions()).toHaveLength(1);
});
