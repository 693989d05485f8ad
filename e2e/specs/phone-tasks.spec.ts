import { join } from 'node:path';
import { gate } from '../model/gate';
import { PNG, seriousViolations } from '../support/desktop';
import { askWindow, type Phone } from '../support/phone';
import { Repository } from '../support/repository';
import { expect, test } from '../support/test';

/** In both themes it is clean to axe, and has nothing out of reach at the side. */
async function isSound({ page }: Phone, name: string): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await seriousViolations({ window: page }), name).toEqual([]);
  }
  const outside = await page
    .locator('#root :is(button, select, textarea, pre)')
    .evaluateAll((all) => all.filter((each) => each.getBoundingClientRect().right > 360).map((each) => each.outerHTML));
  expect(outside, name).toEqual([]);
}

test('a phone starts a task, reads it, and sends a check’s failures and a review', async ({
  app,
  phone,
  model,
  sandbox,
}) => {
  const { page } = phone;
  const main = Repository.at(sandbox.project, sandbox.env, { 'total.ts': 'export const total = 1;\n' });
  sandbox.installAgents(['claude', 'opencode']);
  const shell = await app.open('shell');
  const command = 'grep -q round total.ts || { echo "AssertionError: a penny out"; exit 1; }';
  await askWindow(app, 'checks.agree', { dir: main.dir, command, when: 'turn', sendsFailures: false });
  model.on(
    'basket totals',
    { shell: 'echo "export const tax = 0.2;" >> total.ts' },
    { say: 'The tax is in total.ts now.' },
  );
  await phone.pair();

  await phone.button('New task').tap();
  await page.getByRole('textbox', { name: 'Prompt' }).fill('Fix the basket totals');
  await page.locator('input[type=file]').setInputFiles({ name: 'till.png', mimeType: 'image/png', buffer: PNG });
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('opencode');
  await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText('till.png');
  await page.reload();
  await expect(page.getByText('Starts from main')).toBeVisible();
  await isSound(phone, 'new-task');
  await phone.button('Start task').tap();

  const row = page.getByRole('region', { name: 'Failing' }).getByRole('button');
  await expect(row).toContainText('Check failed');
  expect(model.requests.map(({ body }) => body).join()).toContain('iVBORw0KGgo');
  await isSound(phone, 'tasks');
  await row.tap();
  await expect(page.getByRole('article', { name: 'Turn 1' })).toContainText('The tax is in total.ts now.');
  await expect(page.getByRole('region', { name: 'Check' })).toContainText('a penny out');
  await expect(phone.button(/Try again/)).toHaveCount(0);
  await isSound(phone, 'timeline');
  const heard = (): string => [model.heard, ...model.results].join();
  await phone.button('Send failures').tap();
  await expect.poll(heard).toContain('a penny out');

  await phone.button('Show its diff').first().tap();
  await phone.button('The list of files').tap();
  await page.getByRole('navigation', { name: 'Files and comments' }).waitFor();
  await isSound(phone, 'files');
  await phone.button(/^total\.ts/).tap();
  await page.locator('[data-line]', { hasText: 'tax = 0.2' }).tap();
  await page.getByRole('textbox', { name: 'Comment', exact: true }).fill('Round it to the cent');
  await expect(phone.button(/Revert|editor|in Files|to review|the base/)).toHaveCount(0);
  await isSound(phone, 'changes');
  await phone.button('Pin comment').tap();
  await phone.button('Send to agent').tap();
  await expect.poll(heard).toMatch(/tax = 0\.2.*Round it to the cent/s);
  await app.isInFront(shell);
});

test('a phone answers a dialog with keys, then messages, queues and stops, and leaves the desk as it was', async ({
  app,
  phone,
  model,
  sandbox,
}) => {
  const { page } = phone;
  const { dir } = Repository.at(join(sandbox.home, 'mill'), sandbox.env, { 'a.txt': 'a\n' });
  const id = await app.requestTab('claude', [], dir);
  await app.isInFront(id);
  await app.shows(id, 'No, exit');
  const shell = await app.open('shell');
  const size = async (): Promise<unknown> => {
    const lines = await askWindow(app, 'sessions.screen', { id });
    return [lines.length, lines.find((line) => line.startsWith('───')).length];
  };
  const before = await size();
  await askWindow(app, 'composer.save', { id, draft: { text: 'At the desk', images: [] } });
  await phone.pair();
  await phone.button('Tasks').tap();
  await expect(page.getByRole('region', { name: 'Sessions' }).getByRole('button')).toHaveCount(1);
  await phone.button(/mill/).tap();
  const screen = page.getByRole('region', { name: 'Screen' });
  await expect(screen).toContainText('❯ No, exit');
  await phone.button('Down').tap();
  await expect(screen).toContainText('❯ Yes');
  await isSound(phone, 'screen');
  await phone.button('Enter').tap();
  await expect(phone.button('Enter')).toHaveCount(0);
  await app.reaches(id, 'idle');

  const message = page.getByRole('textbox', { name: 'Message' });
  await phone.hasKeptApp();
  phone.network.cut();
  await message.fill('think hard');
  await expect(phone.button('Send')).toBeDisabled();
  phone.network.restore();
  await page.reload();
  model.on('think hard', { say: 'Thought.', until: gate().until });
  await phone.button('Send').tap();
  await expect(phone.button('Stop')).toBeVisible();
  await message.fill('then deploy');
  await phone.button('Queue for when the turn ends').tap();
  await expect(page.getByRole('list', { name: 'Queued messages' })).toContainText('then deploy');
  await isSound(phone, 'working');
  await phone.button('Stop').tap();
  await app.reaches(id, 'idle');
  await expect(message).toHaveValue('think hard');
  await message.fill('');
  await phone.button('Edit').tap();
  await expect(message).toHaveValue('then deploy');

  // It arrives, and the app is loaded again before it has heard so.
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (bytes) {
      if (new TextDecoder().decode(bytes).includes('composer.send')) this.onmessage = null;
      send.call(this, bytes);
    };
  });
  await phone.button('Send').tap();
  await expect.poll(() => model.heard).toContain('then deploy');
  await expect(message).toHaveValue('then deploy');
  await page.reload();
  await expect(page.getByRole('button', { name: 'Send', exact: true })).toBeVisible();
  await expect(message).toHaveValue('');
  await app.reaches(id, 'idle');
  expect(model.heard.match(/then deploy/g)).toHaveLength(1);

  await app.isInFront(shell);
  expect([await size(), (await askWindow(app, 'composer.load', { id })).draft.text]).toEqual([before, 'At the desk']);
});
