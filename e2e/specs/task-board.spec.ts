import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../support/app';
import { resize, seriousViolations } from '../support/desktop';
import { lines, Repository } from '../support/repository';
import { OPENCODE, report } from '../support/stand-in-agent';
import { expect, test } from '../support/test';

const front = (app: App) => app.tabs.and(app.window.locator('[aria-selected="true"]'));
const tab = (app: App, title: string) => app.tabs.filter({ hasText: new RegExp(`^${title}`) });
const row = (app: App, title: string) => app.tasks.getByRole('row', { name: new RegExp(`^${title}`) });
const selected = (app: App) => app.tasks.getByRole('row', { selected: true });

/** Starts a task whose agent, a stand-in, has made these changes in one turn. */
async function startTask(app: App, main: Repository, branch: string, title: string, files: Record<string, string>) {
  const id = await app.recto('new', '--agent', 'opencode', '--worktree', branch, '--dir', main.dir);
  await app.reaches(id, 'idle');
  const session = await app.session(id);
  const say = async (state: 'idle' | 'working' | 'needs-you', fields = {}) => {
    report(app.sandbox, session, { sessionId: `ses_${branch}`, title, state, turns: 1, ...fields });
    await app.reaches(id, state);
  };
  await say('working');
  main.in(session.dir).write(files);
  await say('idle');
  return { id, checkout: main.in(session.dir), say };
}

/** The texts that are drawn in the colour of a failure. */
function redTexts(app: App): Promise<string[]> {
  return app.window.evaluate(() => {
    const sample = document.body.appendChild(Object.assign(document.createElement('i'), { className: 'bad' }));
    const red = getComputedStyle(sample).color;
    sample.remove();
    const isRed = (element: Element) => element.children.length === 0 && getComputedStyle(element).color === red;
    return [...document.querySelectorAll('body *')].filter(isRed).map(({ textContent }) => textContent);
  });
}

test('tasks are seen at a glance, outlive their tabs, and are archived and brought back by keyboard', async ({
  recto: app,
  sandbox,
}, info) => {
  sandbox.script('opencode', OPENCODE);
  const main = Repository.at(sandbox.project, sandbox.env, {
    'cart.txt': lines(9),
    '.recto/workspace.yml': 'worktree:\n  teardown: test ! -e stuck\n',
  });
  await app.launch(main.dir);
  const { keyboard } = app.window;
  const vat = await startTask(app, main, 'round-vat', 'Round VAT last', { 'cart.txt': lines(9, { 2: 'vat' }) });
  const pence = await startTask(app, main, 'pence', 'Prices in pence', { 'cart.txt': lines(9, { 2: 'pence' }) });
  const labels = await startTask(app, main, 'labels', 'Allergen labels', { 'labels.txt': 'nuts\n', stuck: '' });
  await labels.say('working', { activity: { doing: 'Editing labels.txt', todos: { done: 2, total: 5 } } });
  await app.openIn(main.dir, 'shell');
  const shell = await app.openIn(vat.checkout.dir, 'shell');

  await test.step('each has one row, with its own branch beside a quiet mark, and its sessions beneath', async () => {
    await expect(app.tabs).toHaveText([
      /^Round VAT last.*To review.*opencode.*round-vatoverlap$/,
      /^round-vat$/,
      /^Prices in pence.*penceoverlap$/,
      /^Allergen labels.*2 of 5/,
      /^bakery/,
    ]);
    await expect(app.composer).toBeHidden();
    expect(await redTexts(app)).toEqual([]);
    await keyboard.press('Control+Tab');
    await app.isInFront(pence.id);
    await keyboard.press('Control+Shift+PageUp');
    await expect(app.tabs).toHaveText([/^Prices/, /^Round VAT/, /^round-vat/, /^Allergen/, /^bakery/]);
    await keyboard.press('Control+Shift+PageDown');
    await expect(app.tabs).toHaveText([/^Round VAT/, /^round-vat/, /^Prices/, /^Allergen/, /^bakery/]);
  });

  await test.step('a task keeps its row through a restart, and Enter brings its conversation back', async () => {
    await app.recto('close', vat.id);
    await expect(app.tabs).toHaveCount(4);
    await app.quit();
    await app.launch();
    await tab(app, 'round-vat').click();
    await app.isInFront(shell);
    await expect(app.terminal.locator('textarea')).toBeFocused();
    await front(app).press('ArrowUp');
    await expect(app.button(/Round VAT last/)).toBeFocused();
    await app.window.screenshot({ path: info.outputPath('sidebar.png') });
    await app.window.keyboard.press('Enter');
    await expect(front(app)).toContainText('Round VAT last');
    await app.isIn((await front(app).getAttribute('data-session')) ?? '', 'ses_round-vat');
  });

  await test.step('the selection follows its task, and a step that has just changed takes no key', async () => {
    await app.window.keyboard.press('Control+Alt+Shift+B');
    await expect(selected(app)).toContainText(/Round VAT last.*\+1 −1.*Overlaps Prices in pence.*Review 1 file/);
    await app.window.keyboard.press('.');
    await app.window.getByRole('menuitem', { name: 'Land…' }).click();
    await app.button('Close').click();
    await expect(app.tasks.getByRole('grid')).toBeFocused();
    await app.window.keyboard.press('End');
    await expect(selected(app)).toContainText('Allergen labels');
    // From inside the window, so that the key comes at the very moment when the step appears.
    const press = await app.tasks.getByRole('grid').evaluateHandle((grid) => {
      const seen = { hasMoved: false };
      const watch = new MutationObserver(() => {
        if (!grid.querySelector('[aria-selected="true"] [data-step]')) return;
        watch.disconnect();
        grid.dispatchEvent(new KeyboardEvent('keydown', { key: ' ', bubbles: true }));
        seen.hasMoved = grid.querySelector('[aria-selected="true"][data-has-moved]') !== null;
      });
      watch.observe(grid, { childList: true, subtree: true });
      return seen;
    });
    await labels.say('needs-you', { detail: 'Approve bash: make', hasDialog: true });
    await expect.poll(() => press.jsonValue()).toEqual({ hasMoved: true });
    await expect(app.tasks.getByRole('row')).toHaveText([/Needs you/, /Allergen/, /To review/, /Round/, /Prices/]);
    await expect(selected(app).getByRole('button', { name: /Answer|Allow or deny/ })).toBeEnabled();
    for (const [appearance, width, height] of [
      ['light', 900, 600],
      ['dark', 1440, 900],
    ] as const) {
      await app.window.evaluate((appearance) => window.recto.request('settings.change', { appearance }), appearance);
      await resize(app, width, height);
      await expect.poll(() => app.window.evaluate(() => innerWidth)).toBe(width);
      expect(await seriousViolations(app)).toEqual([]);
      await app.window.screenshot({ path: info.outputPath(`${appearance}.png`) });
    }
    await app.window.keyboard.press('Space');
    await expect(app.terminal).toBeVisible();
    await app.isInFront(labels.id);
  });

  await test.step('Archive asks only about a busy task, can go on without its tear-down, and is undone', async () => {
    await app.button('Tasks').click();
    await app.window.keyboard.press('a');
    await app.window.getByRole('dialog').getByRole('button', { name: 'Archive' }).click();
    await app.button('Run them').click();
    await expect(app.tasks.getByRole('alert')).toContainText('The tear-down failed with code 1');
    await app.button('Archive without the tear-down').click();
    await expect(app.tasks.getByRole('status')).toContainText('Archived “Allergen labels”');
    expect(existsSync(labels.checkout.dir)).toBe(false);
    await app.button('Undo').click();
    await expect(app.heading).toContainText('Allergen labels');
    expect(labels.checkout.read('labels.txt')).toBe('nuts\n');

    await app.button('Tasks').click();
    await app.button('More for Prices in pence').click();
    await app.window.getByRole('menuitem', { name: 'Archive' }).click();
    await expect(app.button('Open 2')).toBeVisible();
    await expect(app.tasks.getByRole('status')).toContainText('Archived “Prices in pence”');
    await app.window.keyboard.press('ArrowRight');
    await expect(selected(app)).toContainText(/Prices in pence.*Can be brought back until/);
    await app.window.screenshot({ path: info.outputPath('archived.png') });
    await app.window.keyboard.press('Enter');
    await expect(front(app)).toContainText('Prices in pence');
    expect(pence.checkout.read('cart.txt')).toBe(lines(9, { 2: 'pence' }));
  });

  await test.step('a task with no session is found by its branch, and is reviewed in one step', async () => {
    const closeFront = async () => {
      await app.recto('close', (await front(app).getAttribute('data-session')) ?? '');
      await expect(app.button(/Prices in pence/)).toBeVisible();
    };
    await closeFront();
    await app.command('pence');
    await expect(front(app)).toContainText('Prices in pence');
    await closeFront();
    await app.button('Tasks').click();
    await row(app, 'Prices in pence').getByRole('button', { name: 'Review 1 file' }).click();
    await expect(app.changes).toContainText('cart.txt');
    await expect(front(app)).toContainText('Prices in pence');
  });
});

test('tasks fall behind a remote, and are updated by git, by their agent, or not while it works', async ({
  recto: app,
  sandbox,
}, info) => {
  sandbox.script('opencode', OPENCODE);
  const remote = Repository.at(join(sandbox.root, 'remote'), sandbox.env, { 'cart.txt': lines(9) });
  const main = remote.in(join(sandbox.root, 'till'));
  remote.git('clone', '--quiet', remote.dir, main.dir);
  await app.launch(main.dir);
  const clean = await startTask(app, main, 'notes', 'Release notes', { 'notes.txt': 'mine\n' });
  const clashing = await startTask(app, main, 'vat', 'Round VAT last', { 'cart.txt': lines(9, { 2: 'vat' }) });
  const busy = await startTask(app, main, 'labels', 'Allergen labels', {});
  await busy.say('working');

  const question = app.window.getByRole('group', { name: 'Keep fetching' });
  await expect(question).toContainText('Keep fetching till');
  await expect(app.terminal.locator('textarea')).toBeFocused();
  await resize(app, 900, 600);
  await app.window.screenshot({ path: info.outputPath('question.png') });
  await app.button('Only when I ask').click();
  await expect(question).toBeHidden();
  await expect(app.terminal.locator('textarea')).toBeFocused();

  remote.commit({ 'cart.txt': lines(9, { 2: 'theirs' }) });
  await app.button('Tasks').click();
  await app.button(/^(Fetched|Not fetched)/).click();
  await expect(row(app, 'Round VAT last')).toContainText(/1 behind.*Conflicts with origin\/main/);
  await expect(tab(app, 'Round VAT last')).toContainText(/1 behind.*vatconflict$/);
  expect(await redTexts(app)).toEqual([]);
  await app.button('Update all').click();
  const note = app.tasks.getByRole('status');
  await expect(note).toContainText(/Updated 1 of 3 tasks.*“Allergen labels” was skipped: it is busy/);
  await app.window.screenshot({ path: info.outputPath('updated.png') });
  expect([clean, clashing, busy].map(({ checkout }) => checkout.read('cart.txt'))).toEqual([
    lines(9, { 2: 'theirs' }),
    lines(9, { 2: 'vat' }),
    lines(9),
  ]);
  await app.button('Ask OpenCode to update it').click();
  await app.isInFront(clashing.id);
  await expect(app.window.getByText('Updated 1 of 3 tasks')).toBeHidden();

  await tab(app, 'Allergen labels').click();
  await app.isInFront(busy.id);
  await expect(app.button('Update')).toBeHidden();
  await busy.say('idle', { turns: 2 });
  await expect(app.heading.getByRole('button', { name: 'Update' })).toBeEnabled();
  await app.window.screenshot({ path: info.outputPath('heading.png') });
  await app.window.keyboard.press('Control+Shift+M');
  await expect(app.tabs).toHaveText([/^Release notes/, /^Round VAT last/, /^Allergen labels/]);
  await app.window.screenshot({ path: info.outputPath('folded.png') });
  await app.button('Update').click();
  await expect.poll(() => busy.checkout.read('cart.txt')).toBe(lines(9, { 2: 'theirs' }));

  main.git('remote', 'set-url', 'origin', join(sandbox.root, 'gone'));
  await app.button('Tasks').click();
  await app.button(/^Fetched/).click();
  await expect(app.window.getByRole('alert')).toHaveText([/^till: .*origin.*gone/s]);
  await app.button('Fetching in the background').click();
  await app.window.getByRole('menuitem', { name: 'Keep fetching till' }).click();
  await app.button('Fetching in the background').click();
  await expect(app.window.getByRole('menuitem', { name: 'On: Keep fetching till' })).toBeVisible();
  await app.window.keyboard.press('Escape');
  await expect(app.button('Fetching in the background')).toBeFocused();
  await app.window.keyboard.press('Escape');
  await expect(app.terminal).toBeVisible();
});
