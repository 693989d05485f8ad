import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/test';

test('lists installed agents with versions, says how to get the others, and remembers the last pick', async ({
  recto: app,
  sandbox,
}) => {
  sandbox.installAgents(['claude']);
  await app.launch(sandbox.project);
  await expect(app.button('Claude Code 2.1.358')).toBeVisible();
  await expect(app.window.getByText('npm install -g @openai/codex')).toBeVisible();
  await expect(app.window.getByText('npm install -g opencode-ai')).toBeVisible();
  await expect(app.window.getByText('Antigravity')).toHaveCount(0);

  sandbox.installAgents(['codex']);
  await app.button('Look again').click();
  await expect(app.button('Codex 0.177.3')).toBeVisible();

  await app.button('Shell').click();
  await expect(app.terminal).toContainText('$');
  await app.quit();
  await app.launch();
  await app.button('New session').click();
  await expect(app.tabs).toHaveCount(2);
  expect((await app.sessions()).map(({ agent }) => agent)).toEqual(['shell', 'shell']);
});

test('a recent folder opens, and one that is gone is explained', async ({ app, sandbox }) => {
  const gone = join(sandbox.home, 'old-shop');
  mkdirSync(gone);
  await app.recto(gone);
  await app.recto(sandbox.project);
  await expect(app.button('Workspace: bakery')).toBeVisible();
  await app.button(/^old-shop/).click();
  await expect(app.button('Workspace: old-shop')).toBeVisible();

  await app.button(/^bakery/).click();
  rmSync(gone, { recursive: true });
  await app.button(/^old-shop/).click();
  await expect(app.window.getByRole('alert')).toHaveText(`The folder ${gone} does not exist.`);
  await expect(app.button('Workspace: bakery')).toBeVisible();
});

test('a program that exits leaves its screen and code, and can be started again', async ({ app }) => {
  const id = await app.create('command', ['bash', '-c', 'echo >> runs; echo "run $(wc -l < runs)"; exit 3']);
  await expect(app.terminal).toContainText('exited with code 3');
  await expect(app.terminal).toContainText('run 1');
  expect(await app.session(id)).toMatchObject({ state: 'exited', pid: null, exit: { code: 3 } });
  await app.button('Start again').click();
  await expect(app.terminal).toContainText('run 2');
});

test('the window is sandboxed and isolated', async ({ app }) => {
  await expect(app.window.getByRole('heading', { name: 'Recto' })).toBeVisible();
  expect(await app.window.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window))).toEqual(
    [],
  );
  const refused = await app.window.evaluate("window.recto.request('pages.list', { agent: 'shell', id: '../..' })");
  expect(refused).toMatchObject({ error: 'id: is not a valid id' });
});

test('a shortcut that is pressed while the window loads takes effect once it has', async ({ app }) => {
  await app.electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    webContents.once('did-navigate', () =>
      webContents.sendInputEvent({ type: 'keyDown', keyCode: 'S', modifiers: ['control', 'shift'] }),
    );
    webContents.reload();
  });
  await expect(app.window.getByText('No conversations')).toBeVisible();
});
