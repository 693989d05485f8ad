import { readFileSync } from 'node:fs';
import { writeFile } from '../support/agent-homes';
import type { App } from '../support/app';
import { openCrowd } from '../support/crowd';
import { resize, seriousViolations } from '../support/desktop';
import { OPENCODE, report } from '../support/stand-in-agent';
import { expect, test } from '../support/test';

const front = (app: App) => app.tabs.and(app.window.locator('[aria-selected="true"]'));
const tab = (app: App, title: string) => app.tabs.filter({ hasText: title });
const terminals = (app: App) => app.window.locator('.terminal-view');

test('twenty sessions show at a glance, keep their order, are reached by keys, and pass axe in both themes and sizes', async ({
  app,
  sandbox,
}, info) => {
  const { keyboard } = app.window;
  const ids = await openCrowd(app);
  await expect(app.tabs).toHaveCount(20);
  await expect(app.tabs.first()).toContainText(
    /Fix basket totals.*2 of 5 · Running the tests.*main · opencode\+43 −1$/,
  );
  await expect(app.tabs.nth(7)).toContainText(/Upgrade the printer driver.*Approve bash: make flash/);
  await app.publish(ids['Release notes'], 'notes.md', '# Notes for 2.4\n\nFaster receipts.');
  report(sandbox, await app.session(ids['Van capacity']), {
    sessionId: 'ses_v',
    title: 'Van capacity',
    state: 'needs-you',
  });
  await expect(app.tabs.nth(17)).toContainText(/Van capacity.*Needs you/);

  await keyboard.press('Control+Alt+8');
  await expect(front(app)).toContainText('Upgrade the printer driver');
  await keyboard.press('Control+Alt+1');
  await keyboard.press('Control+Shift+A');
  await expect(front(app)).toContainText('Upgrade the printer driver');
  await keyboard.press('Control+Shift+Tab');
  await expect(app.button('Workspace: bakery')).toBeVisible();
  await app.command('postc');
  await expect(front(app)).toContainText('Postcode lookup');
  await keyboard.press('Control+Shift+P');
  await keyboard.type('notes for');
  await app.window.getByRole('option', { name: /Notes for 2\.4/ }).click();
  await expect(app.page.getByText('Faster receipts.')).toBeVisible();

  await tab(app, 'Drawer counts').dragTo(tab(app, 'Release notes'), { targetPosition: { x: 40, y: 4 } });
  await expect(app.tabs.nth(8)).toContainText('Drawer counts');
  await app.button('Workspace: till').click();
  await app.window.getByRole('menuitem', { name: 'Move up' }).click();
  await expect(app.tabs.first()).toContainText('Upgrade the printer driver');
  await app.button('Go to bakery').dragTo(app.button('Workspace: till'), { targetPosition: { x: 10, y: 2 } });
  await expect(app.tabs.first()).toContainText('Fix basket totals');

  for (const [appearance, width, height] of [
    ['dark', 1920, 1200],
    ['light', 1920, 1200],
    ['light', 900, 600],
    ['dark', 900, 600],
  ] as const) {
    await app.window.evaluate((appearance) => window.recto.request('settings.change', { appearance }), appearance);
    await resize(app, width, height);
    await expect
      .poll(() => app.window.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches))
      .toBe(appearance === 'dark');
    await app.window.screenshot({ path: info.outputPath(`${appearance}-${width}.png`) });
    await app.button(/^Inbox/).click();
    await expect(app.window.getByRole('dialog')).toContainText('Requests now carry an id');
    await app.window.screenshot({ path: info.outputPath(`${appearance}-${width}-inbox.png`) });
    expect(await seriousViolations(app)).toEqual([]);
    await keyboard.press('Escape');
    expect(
      await app.strip.evaluate((strip) => [strip.clientHeight < 34, strip.scrollWidth <= strip.clientWidth]),
    ).toEqual([true, true]);
  }

  await keyboard.press('Control+Shift+M');
  await expect(app.tabs).toHaveCount(7);
  await resize(app, 1920, 600);
  await app.tabs.last().click();
  await resize(app, 900, 600);
  await expect.poll(() => app.window.evaluate(() => innerWidth)).toBeLessThan(1000);
  await expect(app.tabs.last()).toBeInViewport({ ratio: 0.98 });
  await app.window.reload();
  await expect(app.tabs).toHaveCount(7);
  expect(await seriousViolations(app)).toEqual([]);
});

test('a split is made by key or by dragging; the keyboard, pane and message box follow its focus; it survives a crash', async ({
  app,
}) => {
  const { keyboard } = app.window;
  const other = await app.open('command', 'cat');
  const first = await app.open('shell');
  await expect(front(app)).toContainText('shell');
  await expect(app.pane).toHaveCount(0);
  await app.publish(first, 'a.md', '# Of the first');
  await app.callUpComposer();
  await app.composer.fill('for the first');
  await keyboard.press('Control+Shift+Enter');
  await expect(terminals(app)).toHaveCount(2);
  await expect(app.terminal.locator('textarea')).toBeFocused();
  await keyboard.type('echo in $PWD\n');
  await expect(app.terminal).toContainText(/in \/.*bakery/);
  await expect(app.composer).toBeHidden();

  await app.tabs.first().dragTo(app.terminal, { force: true });
  await expect(terminals(app)).toHaveCount(3);
  await expect(front(app)).toContainText('cat');
  await terminals(app).first().click();
  await expect(app.composer).toHaveValue('for the first');
  await expect(app.page.getByText('Of the first')).toBeVisible();
  await expect
    .poll(() => JSON.parse(app.sandbox.read(app.sandbox.data('sessions.json'))).splits[0]?.ids)
    .toHaveLength(3);
  await app.crash();
  await app.launch();
  await expect(terminals(app)).toHaveCount(3);
  await expect(async () => {
    await app.window.keyboard.press('Control+Shift+H');
    await expect(front(app)).toContainText('cat', { timeout: 1000 });
  }).toPass();
  await app.window.keyboard.type('to the cat');
  await app.shows(other, 'to the cat');
  await app.button('Take cat out of the split').click();
  await expect(terminals(app)).toHaveCount(2);
});

test('a message is queued and taken back; one goes to several; the inbox takes a reply and a choice', async ({
  app,
  model,
}) => {
  const [busy, free] = [await app.open('claude', '--allowedTools=Bash'), await app.open('claude')];
  const dialog = app.window.getByRole('dialog');
  model.on('prove it', { shell: 'until [ -e risen ]; do sleep 0.1; done' }, { say: 'It has risen.' });
  await app.send(busy, 'prove it');
  await app.tabs.first().click();
  await app.composer.fill('then bake');
  await app.composer.press('Alt+Enter');
  const queued = app.window.getByRole('list', { name: 'Queued messages' });
  await expect(queued).toContainText('then bakeGoes when the turn ends.');
  await queued.getByRole('button', { name: 'Edit' }).click();
  await expect(app.composer).toHaveValue('then bake');

  await app.command('Message several');
  await dialog.getByRole('textbox').fill('mind the oven');
  await app.button('Tick all that run').click();
  await app.button('Send to 2 sessions').dblclick();
  await expect(dialog.getByRole('status')).toHaveText(['Queued', 'Sent']);
  await app.window.keyboard.press('Escape');
  await app.reaches(free, 'idle');
  await app.open('shell');
  model.on('The user answered', { mcp: 'get_answers' }, { say: 'The oven is at 230.' });
  app.sandbox.write('risen', '');
  await expect(app.tabs.first()).toContainText('The oven is at 230.');

  await app.button(/^Inbox/).click();
  const options = [
    { label: 'Rye', description: 'dense' },
    { label: 'Spelt', description: 'nutty' },
  ];
  const questions = [{ question: 'Which flour?', header: 'Flour', multiSelect: false, options }];
  model.on('what next', { tool: 'AskUserQuestion', args: { questions } });
  const reply = dialog.getByRole('listitem').filter({ hasText: 'The oven is at 230.' }).getByRole('textbox');
  await reply.fill('what next');
  await reply.press('Enter');
  await dialog.getByRole('button', { name: /^Spelt/ }).click();
  await expect.poll(() => model.results.join()).toMatch(/Which flour\?.*Spelt/);
});

test('with its window closed the app alerts, runs hooks and keeps the machine awake; it comes back at what was clicked', async ({
  recto: app,
  sandbox,
}) => {
  const hooked = sandbox.write('hooked', '');
  writeFile(sandbox.data('settings.json'), { keepAwake: true, hooks: { needsYou: `cat >> ${hooked}` } });
  sandbox.script('opencode', OPENCODE);
  app.installsAgents = false;
  await app.launch();
  const agent = await app.session(await app.open('opencode'));
  await app.open('shell');
  const seen = await app.electron.evaluateHandle(({ Notification, Tray, BrowserWindow }) => {
    const seen = { notifications: [], tip: '' };
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      seen.notifications.push(this);
    };
    Tray.prototype.setToolTip = (tip) => Object.assign(seen, { tip });
    setImmediate(() => BrowserWindow.getAllWindows()[0].close());
    return seen;
  });
  const told = () => seen.evaluate(({ notifications, tip }) => [tip, ...notifications.map(({ title }) => title)]);
  const isHeldAwake = () => app.electron.evaluate(({ powerSaveBlocker }) => powerSaveBlocker.isStarted(0));
  await expect.poll(told).toEqual(['Recto: nothing waiting', 'Recto is still running']);
  report(sandbox, agent, { sessionId: 'ses_a', title: 'Oven', state: 'working' });
  await expect.poll(isHeldAwake).toBe(true);
  report(sandbox, agent, { sessionId: 'ses_a', title: 'Oven', state: 'needs-you', detail: 'Which shelf?' });
  await expect.poll(told).toEqual(['Recto: 1 waiting', 'Recto is still running', 'Oven']);
  await expect.poll(() => readFileSync(hooked, 'utf8')).toContain('Which shelf?');
  expect(await isHeldAwake()).toBe(false);

  const opening = app.electron.waitForEvent('window');
  await seen.evaluate(({ notifications }) => void notifications.at(-1).emit('click'));
  app.window = await opening;
  const explanation = app.window.getByRole('alert').filter({ hasText: /With its window closed.*Recto keeps running/ });
  await expect(explanation.locator('svg.dim')).toBeVisible();
  await expect(front(app)).toContainText('Oven');
  await expect(explanation, 'it goes by itself').toBeHidden();
});

test('a runaway in a hidden tab is named, paused and ended; an agent that has long been idle is offered sleep', async ({
  recto: app,
  sandbox,
}) => {
  writeFile(sandbox.data('settings.json'), { memoryWarningMiB: 900 });
  await app.launch();
  const agent = await app.open('claude');
  const hog = await app.open('command', 'perl', '-e', 'sleep 1 until -e "eat"; $x = "a" x $ARGV[0]; sleep 600', '1e9');
  await app.open('shell');
  sandbox.write('eat', '');
  await expect(app.window.getByRole('alert')).toContainText(/past the 900 MiB.*largest process is perl/);
  await app.button('Pause').click();
  await tab(app, 'Paused').click();
  await app.button('End session').click();
  await app.reaches(hog, 'suspended');

  await app.window.clock.setFixedTime(Date.now() + 2 * 3_600_000);
  await app.command('Fold or unfold the sidebar');
  await app.button('Unfold the sidebar').click();
  await app.button('Put to sleep…').click();
  await app.button('Put to sleep').click();
  await app.reaches(agent, 'suspended');
  await app.tabs.first().click();
  await app.reaches(agent, 'idle');
});

test('font, colours and keys apply at once; a bad value or a clash is named, and the old one stays', async ({
  app,
}) => {
  const id = await app.open('shell');
  const dialog = app.window.getByRole('dialog');
  const options = () =>
    terminals(app).evaluate(({ terminal }) => [terminal.options.fontFamily, terminal.options.theme.red]);
  const enter = async (label: string, text: string) => {
    await dialog.getByLabel(label, { exact: true }).fill(text);
    await app.window.keyboard.press('Enter');
  };
  await app.button('Settings').click();
  await enter('Terminal font', 'No Such Mono, monospace');
  await app.button('Solarized').click();
  await expect.poll(options).toEqual([expect.stringMatching(/^"No Such Mono", monospace, /), '#dc322f']);
  await dialog.getByText('Keys', { exact: true }).click();
  for (const [label, bad, reason, good] of [
    ['Terminal font', 'No Such Mono', 'No font called “No Such Mono” is installed.', 'monospace'],
    ['Terminal font', 'Inter Variable', 'not all as wide', 'monospace'],
    ['Terminal colours', '~/none.conf', 'There is no such file.', 'Solarized'],
    ['History', 'ctrl+shift+t', 'Ctrl+Shift+T cannot be for both “History” and “New session”.', 'f7'],
  ]) {
    await enter(label, bad);
    await expect(dialog.getByRole('alert')).toContainText(reason);
    expect(await options()).toEqual([expect.stringMatching(/^("No Such Mono", )?monospace, /), '#dc322f']);
    await enter(label, good);
    await expect(dialog.getByRole('alert')).toHaveCount(0);
  }
  await app.window.keyboard.press('Control+Shift+T');
  await expect(dialog.getByRole('alert')).toContainText('Ctrl+Shift+T cannot be for both');
  await app.window.keyboard.press('Alt+F8');
  await expect(dialog.getByLabel('History', { exact: true })).toHaveValue('Alt+F8');
  await expect(dialog.getByRole('alert')).toHaveCount(0);
  await app.button('Done').click();
  await app.send(id, String.raw`printf '\e]4;1;?\a'; cat -v`);
  await app.shows(id, 'rgb:dcdc/3232/2f2f');
  await app.press('Alt+F8');
  await expect(app.window.getByText('No conversations here')).toBeVisible();
});
