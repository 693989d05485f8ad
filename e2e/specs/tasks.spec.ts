import { existsSync, rmSync } from 'node:fs';
import { writeFile } from '../support/agent-homes';
import { rectoJson } from '../support/conversations';
import { lines, Repository } from '../support/repository';
import { expect, test } from '../support/test';

test('a task goes from a prompt through a failed set-up, a second opinion and a conflict to its base', async ({
  recto: app,
  sandbox,
  model,
}) => {
  const main = Repository.at(sandbox.project, sandbox.env, {
    'cart.txt': lines(5),
    '.recto/workspace.yml': 'worktree:\n  setup: test ! -e ../../broken || { echo no flour; exit 3; }\n',
  });
  const broken = sandbox.write('../broken', '');
  sandbox.installAgents(['claude', 'codex']);
  writeFile(sandbox.data('settings.json'), {
    agentArguments: { claude: '--permission-mode manual --allowedTools=Bash' },
  });
  await app.launch(sandbox.project);
  const dialog = app.window.getByRole('dialog');
  await expect(app.button('Choose an agent')).toBeVisible();
  await app.command('New task');
  await expect(dialog.getByRole('checkbox', { name: 'Claude Code' })).toBeChecked();
  await dialog.getByLabel('Prompt').fill('Round the total');
  await app.window.keyboard.press('Escape');
  await app.command('New task');
  model.on('Round the total', { shell: 'sed -i "s/line 2/rounded/" cart.txt' }, { say: 'Rounded it.' });
  await app.button('Start task').dblclick();
  await app.button('Run them').click();
  await expect(app.terminal).toContainText('The set-up failed with code 3');
  await app.shows((await app.sessions())[0].id, 'no flour');
  rmSync(broken);
  await app.button('Retry').click();
  await expect.poll(() => app.sessions()).toMatchObject([{ agent: 'claude' }]);
  const [{ id, dir }] = await app.sessions();
  main.commit({ 'cart.txt': lines(5, { 2: 'truncated' }) });
  await app.shows(id, 'Rounded it.');
  await app.reaches(id, 'idle');
  expect(await rectoJson(sandbox, 'conflicts')).toEqual([{ sessions: [id], files: ['cart.txt'] }]);
  await expect(app.heading).toContainText('Would conflict with main in cart.txt');

  await app.button('Changes').click();
  model.on('Review the changes', { say: 'cart.txt:2: Which way does it round?\ncart.txt:4: Nothing much.' });
  await app.button('Ask Codex to review').click();
  await expect.poll(() => model.heard).toContain('Review the changes');
  await app.tabs.first().click();
  await app.button('Changes').click();
  const card = (words: string) => app.changes.getByRole('article').filter({ hasText: words });
  await card('Nothing much').getByRole('button', { name: 'Drop' }).click();
  await card('Which way').getByRole('button', { name: 'Keep' }).click();
  await expect(app.changes.getByRole('article')).toHaveText([/Codex, kept by you.*Which way/]);
  await expect(app.changes).toContainText('Another session shares this checkout');

  main.hook('pre-commit', 'echo checked the crumb');
  await app.button('Land…').click();
  await expect(dialog.getByLabel('Commit message')).toHaveValue('Round the total');
  await app.button('Commit').click();
  await expect(dialog).toContainText('checked the crumb');
  await app.button('Merge into main').click();
  await expect(dialog).toContainText('It conflicts with main in cart.txt. Nothing was merged.');
  model.on('conflicts with main', { shell: 'git merge -X ours --no-edit main' }, { say: 'Resolved it.' });
  await app.button('Ask Claude Code to resolve it').click();
  await app.shows(id, 'Resolved it.');
  await expect(app.heading).not.toContainText('Would conflict');

  await app.command('Land');
  await app.button('Merge into main').click();
  await app.button('Remove the worktree…').click();
  await app.button('Remove').click();
  await expect(app.tabs).toHaveCount(0);
  await expect.poll(() => existsSync(dir)).toBe(false);
  expect(main.read('cart.txt')).toBe(lines(5, { 2: 'rounded' }));
});

test('a hook is watched and stopped, and a revert, a merge and a removal are each taken back after a crash', async ({
  app,
  sandbox,
}) => {
  const main = Repository.at(sandbox.project, sandbox.env, { 'cart.txt': lines(5), '.gitignore': '.env\n' });
  const { dir } = await app.session(await app.recto('new', '--agent', 'shell', '--worktree', 'till'));
  const task = main.in(dir);
  task.write({ 'cart.txt': lines(5, { 2: 'rounded' }), 'notes.txt': 'mine\n', '.env': 'KEY=1\n' });
  const dialog = () => app.window.getByRole('dialog');
  await app.button('Changes').click();
  await app.button('Revert notes.txt').click();
  await expect(app.changes).toContainText('Reverted notes.txt');

  main.hook('pre-commit', 'echo linting; sleep 900');
  await app.button('Land…').click();
  await expect(dialog().getByLabel('Files to commit').getByRole('checkbox')).toHaveAccessibleName('cart.txt');
  await dialog().getByLabel('Commit message').fill('Round');
  await app.button('Commit').click();
  await expect(dialog()).toContainText('linting');
  await app.window.keyboard.press('Escape');
  await app.button('Commit running…').click();
  await app.button('Stop').click();
  await expect(dialog()).toContainText(/linting.*Stopped. Nothing was committed./s);
  main.hook('pre-commit', 'true');
  for (const name of ['Commit', 'Merge into main', 'Remove the worktree…', 'Discard and remove'])
    await app.button(name).click();
  await expect(dialog()).toBeHidden();
  expect([existsSync(dir), main.read('cart.txt')]).toEqual([false, lines(5, { 2: 'rounded' })]);

  await app.crash();
  await app.launch();
  await app.command('Undo history');
  for (const name of ['Removed the worktree till', 'Merged till into main', 'Reverted notes.txt']) {
    const row = dialog().getByRole('listitem', { name });
    await row.getByRole('button', { name: 'Undo' }).click();
    await expect(row).toContainText(/undone|brought back/);
  }
  expect([
    main.read('cart.txt'),
    task.read('.env'),
    task.git('status', '--porcelain'),
    task.git('log', '-1', '--format=%s'),
  ]).toEqual([lines(5), 'KEY=1\n', '?? notes.txt', 'Round']);
});

test('a task that is started from the button has the keyboard in its terminal', async ({ recto: app, sandbox }) => {
  Repository.at(sandbox.project, sandbox.env, { 'cart.txt': lines(5) });
  sandbox.installAgents(['claude']);
  await app.launch(sandbox.project);
  await app.open('shell');
  await app.button('New task').click();
  const dialog = app.window.getByRole('dialog');
  await expect(dialog.getByRole('checkbox', { name: 'Claude Code' })).toBeChecked();
  await dialog.getByLabel('Prompt').fill('Round the total');
  await dialog.getByLabel('Branch').press('Control+Enter');
  await expect(dialog).toHaveCount(0);
  await expect(app.tabs.last()).toHaveAttribute('aria-selected', 'true');
  await expect(app.terminal.locator('textarea')).toBeFocused();
});
