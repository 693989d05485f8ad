import { existsSync } from 'node:fs';
import { writeFile } from '../support/agent-homes';
import { lines, Repository } from '../support/repository';
import { expect, test } from '../support/test';

test('part of a task is ticked, committed and squashed in, the others are updated, and it is archived', async ({
  app,
  sandbox,
}) => {
  const main = Repository.at(sandbox.project, sandbox.env, { 'cart.txt': lines(5) });
  const start = async (branch: string) =>
    main.in((await app.session(await app.recto('new', '--agent', 'shell', '--worktree', branch))).dir);
  const [other, task] = [await start('labels'), await start('till')];
  await expect(app.tabs.last()).toHaveAttribute('aria-selected', 'true');
  other.write({ 'labels.txt': 'nuts\n' });
  task.commit({ 'till.txt': lines(3) });
  task.write({ 'cart.txt': lines(5, { 2: 'rounded' }), 'notes.txt': 'mine\n' });
  const dialog = app.window.getByRole('dialog');
  await app.button('Changes').click();
  await app.button('Comment on till.txt').click();
  await app.changes.getByRole('article').getByRole('textbox').fill('Is this needed?');
  await app.window.keyboard.press('Enter');

  await app.button('Land…').click();
  await expect(dialog).toContainText(/till has 1 commit that main lacks.*3 files not viewed.*1 comment not sent/);
  await dialog.getByRole('checkbox', { name: 'cart.txt' }).focus();
  for (const key of ['ArrowDown', 'Space']) await app.window.keyboard.press(key);
  await expect(dialog).toContainText('1 of 2 files to commit');
  await dialog.getByRole('listitem').filter({ hasText: 'notes.txt' }).getByRole('button').click();
  await expect(app.changes.locator('.side-row[aria-current="true"]')).toContainText('notes.txt');
  await app.button('Land…').click();
  await app.button('Is this needed?').click();
  await expect(app.changes.locator('.side-row[aria-current="true"]')).toContainText('till.txt');

  await app.button('Land…').click();
  await expect(dialog.getByRole('checkbox', { name: 'notes.txt' })).not.toBeChecked();
  await dialog.getByLabel('Commit message').fill('Round the total');
  await app.window.keyboard.press('Control+Enter');
  await dialog.getByRole('radio', { name: 'Squash' }).check();
  await expect(dialog.getByLabel('Squash message')).toHaveValue('Change till.txt\n\n- Round the total');
  await dialog.getByLabel('Squash message').fill('Add the till');
  await app.button('Merge into main').click();
  await expect(dialog.locator('footer button')).toHaveText(['Close', 'Remove the worktree…', 'Archive']);
  expect([main.git('log', '--format=%s'), main.git('ls-files'), task.read('notes.txt')]).toEqual([
    'Add the till\nChange cart.txt',
    'cart.txt\ntill.txt',
    'mine\n',
  ]);
  await dialog.getByRole('button', { name: 'Update all' }).click();
  await expect.poll(() => existsSync(other.path('till.txt'))).toBe(true);
  await app.command('Land');
  await dialog.getByRole('button', { name: 'Archive' }).click();
  await expect.poll(() => existsSync(task.dir)).toBe(false);
});

test('of thousands of files only those in sight are drawn, and the keyboard reaches the last', async ({
  app,
  sandbox,
}) => {
  const main = Repository.at(sandbox.project, sandbox.env, { 'cart.txt': lines(5) });
  main.write(Object.fromEntries(Array.from({ length: 3000 }, (_, at) => [`labels/${1000 + at}.txt`, `${at}\n`])));
  await app.open('shell');
  await app.command('Land');
  const dialog = app.window.getByRole('dialog');
  await dialog.getByRole('checkbox', { name: 'All files' }).uncheck();
  expect(await dialog.getByRole('checkbox').count()).toBeLessThan(40);
  for (const key of ['Tab', 'End', 'Space']) await app.window.keyboard.press(key);
  await expect(dialog.getByRole('checkbox', { name: 'labels/3999.txt' })).toBeChecked();
  for (const key of ['ArrowUp', 'Space']) await app.window.keyboard.press(key);
  await dialog.getByLabel('Commit message').fill('Two labels');
  await app.button('Commit').click();
  await expect(dialog.getByRole('status')).toContainText('Committed');
  expect(main.git('ls-files')).toBe('cart.txt\nlabels/3998.txt\nlabels/3999.txt');
});

test('two agents’ attempts at one prompt are compared, and one is kept', async ({ recto: app, sandbox, model }) => {
  Repository.at(sandbox.project, sandbox.env, { 'cart.txt': lines(40) });
  sandbox.installAgents(['claude', 'codex']);
  writeFile(sandbox.data('settings.json'), {
    agentArguments: { claude: '--permission-mode manual --allowedTools=Bash' },
  });
  await app.launch(sandbox.project);
  const dialog = app.window.getByRole('dialog');
  await expect(app.button('Choose an agent')).toBeVisible();
  const reply = `Rounded it. <b>${'It is now a whole number of cents. '.repeat(30)}</b> That is all.`;
  // A script is played once, and each agent needs one.
  for (const phrase of ['Round every total', 'card machine']) model.on(phrase, { say: reply });
  await app.command('New task');
  await dialog.getByRole('checkbox', { name: 'Codex' }).check();
  await dialog
    .getByLabel('Prompt')
    .fill('Round every total in the basket to the cent, so that the receipt agrees with the card machine');
  await app.button('Start 2 tasks').click();
  await expect.poll(() => app.sessions()).toMatchObject([{ agent: 'claude' }, { agent: 'codex' }]);
  const [claude, codex] = await app.sessions();
  for (const { id, dir, agent } of [claude, codex]) {
    await app.shows(id, 'Rounded it.');
    await app.reaches(id, 'idle');
    writeFile(`${dir}/cart.txt`, lines(40, { 20: `rounded by ${agent}` }));
  }
  await app.recto('close', codex.id);
  await app.recto('tasks');
  await app.tabs.first().click();

  await app.button('Changes').click();
  await app.button('Change the base').click();
  await dialog.getByRole('option', { name: codex.branch }).click();
  await expect(app.changes).toContainText('committed or not, is not compared');
  await app.button('Compare the two working trees').click();
  await expect(dialog.getByText('rounded by codex')).toBeVisible();
  await app.button('Close').click();
  await app.button('Change the base').click();
  await dialog.getByRole('option', { name: 'The usual base' }).click();

  await app.command('Compare attempts');
  const columns = dialog.getByRole('article');
  await expect(columns.getByRole('region', { name: 'Last reply' })).toHaveText([reply, reply]);
  await expect(columns).toHaveText([
    /^Claude Code.*ModelSonnet.*Size1 file · \+1 −1Cost\$\d.*Tokens\d.*Time\d/,
    /^Codex.*Size1 file · \+1 −1Cost–Tokens\d.*Time\d/,
  ]);
  await app.button('Difference').click();
  await expect(dialog.locator('[data-line]', { hasText: 'rounded by' })).toHaveText([
    'rounded by claude',
    'rounded by codex',
  ]);
  await dialog.getByLabel('Show more lines').first().click();
  await expect(dialog.getByText('line 5', { exact: true }).first()).toBeAttached();
  await app.button('2 attempts').click();
  model.on('Go on', { shell: 'sleep 900' });
  await app.send(claude.id, 'Go on');
  await columns.last().getByRole('button', { name: 'Keep this one' }).click();
  await expect(dialog.getByRole('listitem')).toHaveText([
    `Claude Code (${claude.branch}) is still working, and will be stopped.`,
  ]);
  await app.button('Archive 1 attempt').click();
  await expect.poll(() => [existsSync(claude.dir), existsSync(codex.dir)]).toEqual([false, true]);

  // The one that was kept has no session, and gets its conversation back only to show its changes.
  await app.button('Tasks').click();
  await expect(app.window.getByRole('region', { name: 'Tasks' })).toContainText('Open 1');
  await app.window.keyboard.press('l');
  await expect(dialog.getByLabel('Commit message')).toHaveValue(
    'Round every total in the basket to the cent\n\nso that the receipt agrees with the card machine',
  );
  await app.button('1 file not viewed').click();
  await expect(app.changes.getByText('rounded by codex')).toBeVisible();
});
