import { setStage } from '../demo/stage';
import { PROMPT } from '../demo/story';
import { resize } from '../support/desktop';
import { expect, test } from '../support/test';

// Its pictures are those of docs/first-task.md.
test('the demo’s story goes from a prompt through plans, a review and a check to a merge', async ({
  recto: app,
  sandbox,
  model,
}, info) => {
  setStage(sandbox, model);
  await app.launch(sandbox.project);
  await resize(app, 1280, 760);
  const { window } = app;
  const dialog = window.getByRole('dialog');
  const press = (name: string) => dialog.getByRole('button', { name, exact: true }).click();
  const picture = async (name: string) => {
    await window.mouse.move(0, 400);
    await window.screenshot({ path: info.outputPath(`${name}.png`), animations: 'disabled' });
  };
  await app.command('New task');
  await dialog.getByLabel('Prompt').fill(PROMPT);
  await dialog.getByRole('checkbox', { name: 'Plan first' }).check();
  await picture('start');
  await press('Start task');
  await app.page.getByText('A fixed amount').click();
  await app.pane.getByRole('button', { name: 'Send to agent' }).click();
  const [{ id }] = await app.sessions();

  await expect(app.page.getByText(/model is a script/)).toBeVisible();
  await expect(app.page.getByText(/200 cents off/)).toBeVisible();
  await app.pane.getByRole('textbox').fill('Shorter, please');
  await app.button('Request changes').click();
  await expect(app.page.getByRole('heading', { name: 'Revision 2' })).toBeVisible();
  await expect(app.button('Approve')).toBeEnabled();
  await picture('plan');
  await app.button('Approve').click();
  await app.button('Allow').click();
  await app.shows(id, 'I have changed cart.js');

  await app.button('Changes').click();
  await expect(app.changes.getByText('cents - 200')).toBeVisible();
  await window.keyboard.type('njcWhat if someone types crumb?\n');
  await app.button('Send to agent').click();
  await app.button('Allow').click();
  await expect(app.changes.getByText('toUpperCase')).toBeVisible();
  await expect(app.changes.getByText('As a script I cannot read this')).toBeVisible();
  await app.reaches(id, 'idle');
  await picture('review');

  await app.button('Check…').click();
  await expect(dialog.getByLabel('Check command')).toHaveValue('npm test');
  await press('Run checks');
  await expect(dialog).toContainText('Check passed');
  await picture('check');
  await press('Close');
  await app.button('Land…').click();
  await expect(dialog.getByLabel('Commit message')).toHaveValue(/^Add discount codes/);
  await press('Commit');
  await expect(app.button('Merge into main')).toBeEnabled();
  await picture('land');
  await press('Merge into main');
  await expect(dialog.getByRole('button', { name: 'Archive' })).toBeVisible();
  await picture('merged');
  await press('Archive');
  await expect(app.tabs).toHaveCount(0);
  expect(sandbox.read('cart.js')).toContain('toUpperCase');
});
