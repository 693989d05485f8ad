import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import type { App } from '../support/app';
import { answerForm, CACHE_FORM } from '../support/pages';
import { expect, test } from '../support/test';

/** Opens a tab that prints whatever the test tells it to. */
async function openPuppet(
  app: App,
  name: string,
  dir?: string,
  agent = 'command',
): Promise<{ id: string; print(text: string): void }> {
  const feed = app.sandbox.write(`${name}.feed`, '');
  app.sandbox.script(name, `[ "$1" = --version ] && exit; echo on stage; exec tail -s 0.05 -c +1 -f '${feed}'`);
  const id = await app.create(agent, agent === 'command' ? [name] : [], dir);
  await app.shows(id, 'on stage');
  return { id, print: (text) => appendFileSync(feed, text) };
}

const report = (fields: string): string => `\x1b]7501;${fields}\x07`;
const message = (text: string): string => `msg=${Buffer.from(text).toString('base64')}`;

test('one inbox gathers every need across workspaces, blocked agents first, and one key walks through it', async ({
  app,
  sandbox,
}) => {
  const other = join(sandbox.home, 'mill');
  mkdirSync(other);
  const [done, failed, asking, blocked] = [
    await openPuppet(app, 'done'),
    await openPuppet(app, 'failed'),
    await openPuppet(app, 'asking'),
    await openPuppet(app, 'blocked', other),
  ];
  await app.open('shell');
  done.print(report('state=working') + report('state=done'));
  await expect(app.button('Inbox 1')).toBeVisible();
  failed.print(report('state=working') + report(`state=error:${message('<i>It broke</i>')}`));
  await app.reaches(failed.id, 'error');
  blocked.print(report(`state=blocked:kind=permission:${message('approve Bash: rm -r dist')}`));
  await app.reaches(blocked.id, 'needs-you');
  await app.publish(asking.id, 'cache.md', CACHE_FORM);

  await app.button('Inbox 4').click();
  await expect(app.window.getByRole('dialog', { name: 'Inbox' }).getByRole('listitem')).toContainText([
    /mill.*Blocked: approve Bash: rm -r dist/,
    'Done: Finished its turn',
    'Error: <i>It broke</i>',
    'Page: Pick a cache for the menu',
  ]);
  await app.window.screenshot({ path: test.info().outputPath('inbox.png') });
  await app.window.keyboard.press('Escape');
  expect(await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getTitle())).toBe(
    '(4) Recto',
  );

  for (const name of ['blocked', 'done', 'failed', 'asking']) {
    await app.window.keyboard.press('Control+Shift+J');
    await expect(app.window.getByRole('tab', { selected: true })).toContainText(name);
  }
  await app.button('Inbox 3').click();
  await app.window
    .getByRole('listitem')
    .filter({ hasText: 'It broke' })
    .getByRole('button', { name: 'Dismiss' })
    .click();
  await app.button(/Page: Pick a cache/).click();
  await answerForm(app, 'done');
  blocked.print(report('state=idle'));
  await expect(app.button('Inbox')).toBeVisible();
});

test('a notification comes only for a tab out of view, leads there, and can be muted', async ({ app }) => {
  const shown = await app.electron.evaluateHandle(({ Notification }) => {
    const all: Electron.Notification[] = [];
    Notification.isSupported = () => true;
    Notification.prototype.show = function show() {
      all.push(this);
    };
    return all;
  });
  const bodies = () => shown.evaluate((all) => all.map(({ title, body }) => `${title}: ${body}`));
  const [behind, front] = [await openPuppet(app, 'behind'), await openPuppet(app, 'front')];
  front.print(report(`state=blocked:${message('in view')}`));
  await app.reaches(front.id, 'needs-you');
  behind.print(report(`state=blocked:${message('Use <b>rye</b>?')}`));
  await expect.poll(bodies).toEqual(['behind: Use &lt;b&gt;rye&lt;/b&gt;?']);
  await shown.evaluate(([first]) => first?.emit('click'));
  await expect(app.window.getByRole('tab', { selected: true })).toContainText('behind');

  await app.button('Inbox 2').click();
  await app.button('Mute notifications').click();
  await expect(app.button('Unmute notifications')).toBeVisible();
  front.print(report('state=error'));
  await expect(app.window.getByRole('dialog', { name: 'Inbox' })).toContainText('The turn failed');
  expect(await bodies()).toHaveLength(1);
});

test('any CLI can be added as an agent, and gets webpane and state from the bell; agy is listed when installed', async ({
  app,
  sandbox,
}) => {
  sandbox.script('agy', 'echo 1.1.8');
  sandbox.script('helper', 'echo "# From $1" | webpane -; printf "\\a"; cat');
  await app.recto(sandbox.project);
  await app.button('Look again').click();
  await expect(app.button(/^Antigravity 1\.1\.8.*untested/)).toBeVisible();
  await app.window.keyboard.press('Control+,');
  const add = async (name: string): Promise<void> => {
    await app.window.getByLabel('Name', { exact: true }).fill(name);
    await app.window.getByLabel('Command', { exact: true }).fill('helper "my helper"');
    await app.button('Add').click();
  };
  await add('Codex');
  await expect(app.window.getByRole('alert')).toHaveText('There is already an agent called Codex.');
  await add('My Helper');
  await expect(app.button('Remove My Helper')).toBeVisible();
  await app.window.screenshot({ path: test.info().outputPath('settings.png') });
  await app.button('Done').click();

  const id = await app.recto('new', '--agent', 'my-helper');
  await expect(app.page.getByRole('heading', { name: 'From my helper' })).toBeVisible();
  await app.reaches(id, 'needs-you');
  await app.type('x');
  await app.reaches(id, 'idle');
});

test('the strip warns, marks old data, drops a window past its reset, follows the branch and fits a narrow window', async ({
  app,
  sandbox,
}) => {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: sandbox.project, env: sandbox.env });
  git('init', '-q', '-b', 'main');
  const thread = '01a2ab9e-f80a-7b63-8042-dcc0ed028bfa';
  const rollout = writeFile(
    join(sandbox.home, `.codex/sessions/2026/12/25/rollout-2026-12-25T05-16-39-${thread}.jsonl`),
    '',
  );
  const inSeconds = (seconds: number): number => Math.floor(Date.now() / 1000) + seconds;
  const count = (tokens: number, primary: object, secondary: object | null, ageMs = 0): void => {
    const info = {
      total_token_usage: { total_tokens: 2_000_000 },
      last_token_usage: { total_tokens: tokens },
      model_context_window: 250_000,
    };
    const payload = { type: 'token_count', info, rate_limits: { primary, secondary } };
    appendFileSync(
      rollout,
      `${JSON.stringify({ timestamp: new Date(Date.now() - ageMs), type: 'event_msg', payload })}\n`,
    );
  };
  // A stand-in for Codex, to give figures that the real one cannot be made to.
  const codex = await openPuppet(app, 'codex', undefined, 'codex');
  codex.print(`\x1b]0;Ready | ${thread.slice(0, 29)}...\x07`);
  const gauges = app.strip.locator('[data-level]');
  const levels = () => gauges.evaluateAll((all) => all.map((each) => each.getAttribute('data-level')));

  count(50_000, { used_percent: 49, window_minutes: 10_080, resets_at: inSeconds(4 * 86_400 + 1800) }, null);
  await expect(gauges).toHaveText([/50k · 16%/, /^Week\s*51% left · 4 d$/]);
  await expect(gauges.first()).toHaveAttribute('title', /in a window of 250,000.\s+The agent counts that as 16%/);
  expect(await levels()).toEqual(['ok', 'ok']);
  count(
    178_600,
    { used_percent: 50, window_minutes: 300, resets_at: inSeconds(4330) },
    { used_percent: 80, window_minutes: 43_200 },
  );
  await expect(gauges).toHaveText([/70%/, /^5 h\s*50% left · 1 h 12$/, /^Month\s*20% left$/]);
  expect(await levels()).toEqual(['low', 'low', 'urgent']);

  await expect(app.heading).toContainText(/bakery.*main/);
  git('checkout', '-q', '-b', 'rye/sourdough');
  await expect(app.heading).toContainText('rye/sourdough');
  await app.publish(codex.id, 'note.md', '# Note');
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.setSize(720, 480));
  await expect.poll(async () => (await app.strip.boundingBox())?.width).toBeLessThan(400);
  await expect(app.strip).toContainText('rye/sourdough');
  expect(await app.strip.evaluate((strip) => strip.scrollWidth <= strip.clientWidth)).toBe(true);

  count(226_200, { used_percent: 100, window_minutes: 300, resets_at: inSeconds(-60) }, null, 2 * 3_600_000);
  await expect(gauges).toHaveText([/90%/]);
  expect(await levels()).toEqual(['urgent']);
  await expect(app.strip).toContainText('2 h old');
  expect((await app.session(codex.id)).status.quotas).toBeUndefined();
});

test('an agent whose format has changed still works as a terminal, and the tab says what is unavailable', async ({
  app,
}) => {
  const { id } = await openPuppet(app, 'codex', undefined, 'codex');
  await expect(app.strip).toContainText('Codex is not reporting to Recto');
  expect(await app.session(id)).toMatchObject({ state: 'idle', conversationId: null });
  await app.publish(id, 'note.md', '# Still here');
  await expect(app.page.getByRole('heading', { name: 'Still here' })).toBeVisible();
});
