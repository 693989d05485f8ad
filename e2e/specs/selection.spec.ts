import { cellPoint } from '../support/terminal';
import { expect, test } from '../support/test';

test('what is selected in a shell goes to the checkout’s agent, with the user’s words', async ({
  app,
  model,
}, info) => {
  await app.open('claude');
  const shell = await app.open('shell');
  await app.command('Send the terminal’s selection');
  await expect(app.window.getByRole('alert')).toContainText('Select some text in the terminal first.');

  await app.send(shell, 'clear; echo "<b>oven $((6 * 7))</b> is cold"; echo not this');
  await app.shows(shell, /oven 42.*\nnot this/);
  const openDialog = async () => {
    await app.window.mouse.click(...(await cellPoint(app, 2, 0)), { clickCount: 3 });
    await app.window.mouse.click(...(await cellPoint(app, 2, 0)), { button: 'right' });
    await app.window.getByRole('menuitem', { name: 'Send to agent' }).click();
    await expect(dialog.getByRole('textbox')).toBeFocused();
  };
  const dialog = app.window.getByRole('dialog');
  await expect(app.terminal).toContainText('oven 42');
  await openDialog();
  await expect(dialog).toContainText('<b>oven 42</b> is cold');
  await app.window.keyboard.type('Why so cold?');
  await expect(dialog).toContainText('draft kept');
  await app.window.screenshot({ path: info.outputPath('selection.png') });
  await app.window.keyboard.press('Escape');
  await openDialog();
  await expect(dialog.getByRole('textbox')).toHaveValue('Why so cold?');
  await app.button('Send to agent').dblclick();
  await expect(dialog).toHaveCount(0);
  await expect.poll(() => model.results.join()).toMatch(/Why so cold\?.*<b>oven 42<\/b> is cold/);
  expect(model.results.join()).not.toContain('not this');
  expect(model.results.join().match(/Why so cold/g)).toHaveLength(1);
});
