import { FIRST_SESSION, setStage } from '../demo/stage';
import { expect, test } from '../support/test';

test('the demo’s story goes from a question through two plans to an edit', async ({ recto: app, sandbox, model }) => {
  setStage(sandbox, model);
  await app.launch();
  const { agent, prompt, args } = FIRST_SESSION;
  const id = await app.recto('new', '--agent', agent, '--prompt', prompt, '--', ...args);
  await app.page.getByText('A fixed amount').click();
  await app.pane.getByRole('button', { name: 'Send to agent' }).click();

  await expect(app.page.getByText(/model is a script/)).toBeVisible();
  await expect(app.page.getByText(/200 cents off/)).toBeVisible();
  await app.pane.getByRole('textbox').fill('Shorter, please');
  await app.button('Request changes').click();
  await expect(app.page.getByRole('heading', { name: 'Revision 2' })).toBeVisible();
  await app.window.screenshot({ path: test.info().outputPath('plan.png') });
  await app.button('Approve').click();

  await app.button('Allow').click();
  await app.shows(id, 'I have changed cart.js');
  expect(sandbox.read('cart.js')).toContain('cents - 200');
  await app.ask(id, 'and now?');
  await app.shows(id, 'It has one story');
});
