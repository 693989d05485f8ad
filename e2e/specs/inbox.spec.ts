import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../support/app';
import { PLAN_MODE, proposing } from '../support/asking';
import { seriousViolations } from '../support/desktop';
import { chip } from '../support/pages';
import { expect, test } from '../support/test';

const inboxOf = (app: App) => app.window.getByRole('dialog', { name: 'Inbox' });
const choice = (question: string, labels: string[], multiSelect = false) => ({
  question,
  header: question.slice(6, -1),
  multiSelect,
  options: labels.map((label) => ({ label, description: `As ${label}` })),
});
const THREE_QUESTIONS = {
  tool: 'AskUserQuestion',
  args: {
    questions: [
      choice('Which flour?', ['Rye', 'Spelt']),
      choice('Which days?', ['Monday', 'Friday'], true),
      choice('Which oven?', ['Deck', 'Rack']),
    ],
  },
};

test('three questions and a permission are answered in the inbox by keyboard, ahead of a finished turn', async ({
  app,
  model,
  sandbox,
}) => {
  const [done, asking, blocked] = [await app.open('claude'), await app.open('claude'), await app.open('claude')];
  const shell = await app.open('shell');
  await app.ask(done, 'hello');
  model.on('ask me', THREE_QUESTIONS);
  model.on('heat it', { shell: 'touch baked' });
  await app.send(asking, 'ask me');
  await app.reaches(asking, 'needs-you');
  await app.send(blocked, 'heat it');
  await app.reaches(blocked, 'needs-you');

  const [inbox, { keyboard }] = [inboxOf(app), app.window];
  const arrowTo = (target) =>
    expect(async () => {
      await keyboard.press('ArrowDown');
      await expect(target).toBeFocused({ timeout: 50 });
    }).toPass({ intervals: [20], timeout: 20_000 });
  await app.press('Control+Shift+U');
  await expect(inbox.getByRole('listitem')).toContainText([
    /Which flour.*Which days.*Which oven/,
    'touch baked',
    'Done',
  ]);
  const send = inbox.getByRole('button', { name: 'Send to agent' });
  await expect(send).toBeEnabled();
  expect(await seriousViolations(app)).toEqual([]);
  for (const label of ['Spelt', 'Monday', 'Friday']) {
    await arrowTo(inbox.getByLabel(label));
    await keyboard.press('Space');
  }
  await arrowTo(send);
  await keyboard.press('Enter');
  await expect(inbox.getByRole('alert')).toHaveText('1 question has no answer: Which oven?');
  await app.window.screenshot({ path: test.info().outputPath('inbox.png') });
  await inbox.getByRole('button', { name: 'Send anyway' }).press('Enter');
  await expect.poll(() => model.results.join()).toMatch(/"Which flour\?"="Spelt", "Which days\?"="Monday, Friday"/);

  const allow = inbox.getByRole('button', { name: 'Allow', exact: true });
  await expect(inbox.getByRole('listitem').first()).toContainText('touch baked');
  await app.reaches(asking, 'idle');
  await expect(allow).toBeEnabled();
  await arrowTo(allow);
  await keyboard.press('Enter');
  await expect.poll(() => existsSync(join(sandbox.project, 'baked'))).toBe(true);
  await keyboard.press('Escape');
  await expect(app.terminal.locator('textarea')).toBeFocused();
  await app.isInFront(shell);

  await app.window.locator(`[data-session="${asking}"]`).click();
  await app.button('Unfold the pane').click();
  await expect(app.page.getByLabel('Spelt')).toBeChecked();
});

test('in the pane a missing answer is named, a permission is reached by key, and the terminal then has the keyboard', async ({
  app,
  model,
}) => {
  const id = await app.open('claude');
  model.on('ask me', THREE_QUESTIONS, { shell: 'touch baked' });
  await app.send(id, 'ask me');
  await app.page.getByLabel('Rye').check();
  await app.button('Send to agent').click();
  await expect(app.pane.getByRole('alert')).toHaveText('2 questions have no answer.');
  await app.button('Send anyway').click();

  await expect(app.button('Allow')).toBeEnabled();
  await app.press('Control+Shift+G', 'Tab', 'Tab', 'Tab');
  await expect(app.button('Allow')).toBeFocused();
  await app.window.keyboard.press('Enter');
  await expect(app.terminal.locator('textarea')).toBeFocused();
  await app.reaches(id, 'idle');
});

test('a reason denies with Enter at once, and one that the terminal overtook is shown', async ({ app, model }) => {
  const id = await app.open('claude');
  model.on('heat it', { shell: 'touch one' }, { shell: 'touch two' });
  await app.send(id, 'heat it');
  await expect(app.button('Allow')).toBeEnabled();
  await app.press('Control+Shift+G', 'Tab');
  await app.window.keyboard.type('Too hot\n');
  await expect.poll(() => model.results.join()).toContain('Too hot');

  await expect(app.pane).toContainText('touch two');
  await expect(app.button('Allow')).toBeEnabled();
  await app.pane.getByLabel('Reason').fill('Still too hot');
  await app.press('Escape');
  await expect(app.window.getByRole('alert')).toContainText('your reason was not sent: “Still too hot”');
});

test('a revised plan opens at its first change, an earlier one says so, and after an approval a plan is a new page', async ({
  app,
  model,
}) => {
  const steps = Array.from({ length: 60 }, (_, at) => `Step ${at} stays as it is.`).join('\n\n');
  const id = await app.open('claude', ...PLAN_MODE.claude);
  await app.ask(id, 'look around');
  const [first, second, other] = [
    `# Basket\n\n${steps}\n\nUse Redis.`,
    `# Basket\n\n${steps}\n\nUse Postgres.`,
    '# A dark logo',
  ].map((plan) => proposing('claude', model, plan));
  model.on('plan it', ...first, ...second, { tool: 'EnterPlanMode', args: {} }, ...other);
  await app.send(id, 'plan it');
  await app.button('Request changes').click();
  await expect(app.pane.getByRole('alert')).toContainText('What should change?');
  await app.window.keyboard.type('No Redis');
  await app.button('Request changes').click();
  await expect(app.page.locator('ins')).toBeInViewport();

  await app.button('Earlier revision').click();
  await expect(app.pane).toContainText('This is an earlier revision.');
  await app.button('Go to the latest').click();
  await app.button('Approve').click();
  await expect(chip(app, 'A dark logo')).toBeVisible();
  expect(await app.pageNames(id)).toHaveLength(2);
});

test('a split keeps its layout as the keyboard moves, and the sidebar gives way in a small window', async ({ app }) => {
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 600));
  const id = await app.open('shell');
  await app.publish(id, 'menu.md', '# Menu');
  await expect(app.pane).toBeVisible();
  await app.press('Control+Shift+Enter');
  await expect(app.pane).toContainText('This session has no pages.');
  const widths = () => app.window.locator('.cell').evaluateAll((cells) => cells.map(({ clientWidth }) => clientWidth));
  await expect.poll(async () => Math.min(...(await widths()))).toBeGreaterThan(270);
  const before = await widths();
  await app.window.locator('.cell').first().click();
  await expect(app.page.getByRole('heading')).toBeVisible();
  expect(await widths()).toEqual(before);
});
