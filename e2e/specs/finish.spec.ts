import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import { rectoJson } from '../support/conversations';
import { resize, seriousViolations } from '../support/desktop';
import { answerForm, askForForm, expectDelivered } from '../support/pages';
import { expect, test } from '../support/test';

for (const appearance of ['light', 'dark']) {
  test(`every screen, ${appearance}, is reached by keyboard, fits 900 × 600 and passes axe`, async ({
    recto: app,
    sandbox,
    model,
  }, info) => {
    writeFile(sandbox.data('settings.json'), { appearance });
    writeFile(sandbox.data('window.json'), { width: 900, height: 600 });
    sandbox.installAgents(['claude']);
    await app.launch();
    const { window } = app;
    const check = async (name: string, ready: Locator): Promise<void> => {
      await expect(ready).toBeVisible();
      await window.screenshot({ path: info.outputPath(`${name}.png`) });
      expect.soft(await seriousViolations(app), name).toEqual([]);
      expect
        .soft(
          await window.evaluate(() => [
            document.body.scrollWidth <= innerWidth,
            document.body.scrollHeight <= innerHeight,
          ]),
          name,
        )
        .toEqual([true, true]);
    };
    const visit = async (command: string, ready: Locator): Promise<void> => {
      await app.command(command);
      await check(`${command}${(await app.tabs.count()) ? '' : ' empty'}`, ready);
      await window.keyboard.press('Escape');
      await expect(ready).toBeHidden();
    };

    await check('Welcome', app.page.getByText('This is a page'));
    await visit('History', window.getByText('No conversations here'));
    await visit('Usage', window.getByText('No usage in this time'));
    await visit('Runs', window.getByText('No runs yet'));

    const id = await app.open('claude');
    await askForForm(app, model, id);
    await check('Session', app.page.getByLabel('Why'));
    await expect(app.strip).toContainText(/5 h.*Week.*\$/);
    await answerForm(app, 'it is shared');
    await expectDelivered(app, model, 'it is shared');
    model.on(
      'flaky',
      { shell: 'touch notes.md' },
      { say: 'The test waits on a **timer**.\n\n- Use the `ready` event\n- Drop the retry' },
    );
    await app.recto('run', '--agent', 'claude', 'Find out why the basket test is flaky');
    await app.button('Inbox 1').press('Enter');
    await check('Inbox', window.getByRole('dialog', { name: 'Inbox' }));
    await window.keyboard.press('Escape');
    await visit('Runs', window.frameLocator('iframe[title="Result"]').getByText('Drop the retry'));
    await visit('History', window.getByRole('region', { name: 'Transcript' }));
    await visit('Usage', window.getByRole('table'));
    await window.keyboard.press('Control+Shift+P');
    await check('Palette', window.getByRole('dialog'));
    await window.keyboard.press('Escape');
    sandbox.write('ide.yml', 'name: bakery\nrows: [{panes: [{title: Shop, command: npm start}]}]');
    for (const command of [
      'Settings',
      'New run',
      'New task',
      'Message several',
      'Split',
      'New session in a folder',
      'Worktrees',
      'Undo history',
      'Rename tab',
      'Import a tmux-ide',
    ])
      await visit(command, window.getByRole('dialog'));
    sandbox.write(
      '.recto/workspace.yml',
      'before: make deps\nsessions: [{title: Shop, command: npm start, env: {PORT: 4100}}]',
    );
    await visit('Start the workspace', window.getByRole('dialog'));
  });
}

test('the welcome page takes a form and a comment with no agent installed, and gives way to the first session', async ({
  app,
  sandbox,
}) => {
  await app.page.getByLabel('For which project?').fill('bakery');
  await app.button('Add a comment').click();
  await app.page.getByRole('heading').click();
  await app.window.keyboard.type('Clear enough');
  await app.button('Send to agent').click();
  await expect(app.pane.getByRole('status')).toContainText('Saved');
  const folder = sandbox.data('pages', 'recto', 'welcome', 'feedback');
  expect(JSON.parse(sandbox.read(join(folder, readdirSync(folder)[0])))).toMatchObject({
    fields: { project: 'bakery' },
    comments: [{ text: 'Clear enough' }],
  });

  await app.recto('close', await app.open('shell'));
  await expect(app.window.getByRole('heading', { name: 'Recto' })).toBeVisible();
  await expect(app.pane).toBeHidden();
  await app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu()?.getMenuItemById('welcome')?.click());
  await expect(app.page.getByLabel('For which project?')).toHaveValue('bakery');
});

test('the window opens at the size that it was left at', async ({ app }) => {
  await resize(app, 1010, 640);
  await expect.poll(() => app.window.evaluate(() => innerWidth)).toBe(1010);
  await app.quit();
  await app.launch();
  await expect.poll(() => app.window.evaluate(() => [innerWidth, innerHeight])).toEqual([1010, 640]);
});

test('doctor says what is wrong and how to mend it', async ({ sandbox }) => {
  sandbox.installAgents(['claude']);
  sandbox.script('codex', 'echo codex-cli 0.99.0');
  const healthy = await rectoJson<{ checks: object[] }>(sandbox, 'doctor');
  expect(healthy.checks).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'Claude Code', status: 'ok', detail: expect.stringContaining('2.1.358') }),
      expect.objectContaining({ name: 'Codex', status: 'warn', detail: expect.stringContaining('older') }),
      expect.objectContaining({ name: 'OpenCode', status: 'warn', fix: 'npm install -g opencode-ai' }),
      expect.objectContaining({ name: 'PATH', status: 'warn' }),
      expect.objectContaining({ name: 'Terminal host', status: 'ok' }),
    ]),
  );
  writeFile(sandbox.data('settings.json'), '{"fontSize": "big"}');
  expect(await sandbox.run('recto', ['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/fail +settings.json +fontSize.*\n +To mend: Correct/),
  });
  const inFile = await sandbox.run('recto', ['doctor'], { env: { RECTO_HOME: sandbox.write('file', '') } });
  expect(inFile).toMatchObject({ code: 1, stdout: expect.stringContaining('is a file, not a folder') });
});
