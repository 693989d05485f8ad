import { join } from 'node:path';
import { PNG, resize, seriousViolations } from '../support/desktop';
import { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { expect, test } from '../support/test';

function withRemote(sandbox: Sandbox, files: Record<string, string>) {
  const main = Repository.at(sandbox.project, sandbox.env, files);
  const remote = main.in(join(sandbox.home, 'remote'));
  main.git('clone', '--quiet', '.', remote.dir);
  main.git('remote', 'add', 'origin', remote.dir);
  return { main, remote };
}

test('a task is started with an image, a file and a set-up, and then another from the same dialog', async ({
  recto: app,
  sandbox,
  model,
}) => {
  const { main, remote } = withRemote(sandbox, {
    'src/cart.ts': '',
    'src/card.ts': '',
    'package-lock.json': '{}',
    '.gitignore': '.env\nready\n',
  });
  main.commit({ 'mine.txt': '' });
  main.write({ '.env': 'KEY=1\n' });
  remote.commit({ 'theirs.txt': '' });
  sandbox.installAgents(['claude', 'codex', 'opencode']);
  await app.launch(sandbox.project);
  const shell = await app.open('shell');
  await resize(app, 900, 600);
  await app.command('New task');
  const dialog = app.window.getByRole('dialog');
  const prompt = dialog.getByLabel('Prompt');
  const { keyboard } = app.window;
  await expect(prompt).toBeFocused();
  await expect(dialog).toContainText('leaves out 1 unpushed commit of main');

  await keyboard.type('Please round the totals in @car');
  await expect(dialog.getByRole('listbox').getByRole('option')).toHaveText(['src/card.ts', 'src/cart.ts']);
  await keyboard.press('Escape');
  await expect(dialog.getByRole('listbox')).toHaveCount(0);
  await keyboard.type('t');
  await keyboard.press('Enter');
  await expect(prompt).toHaveValue('Please round the totals in @src/cart.ts ');
  await app.electron.evaluate(
    ({ clipboard, nativeImage }, path) => clipboard.writeImage(nativeImage.createFromPath(path)),
    sandbox.write('../shot.png', PNG),
  );
  await keyboard.press('Control+v');
  const attached = dialog.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
  await expect(attached).toHaveCount(1);
  await app.window.reload();
  await expect(app.tabs).toHaveCount(1);
  await app.command('New task');
  await expect(attached).toHaveCount(1);
  await expect(dialog.getByLabel('Set-up command')).toHaveValue('npm ci');
  await expect(dialog.getByRole('checkbox', { name: 'Copy .env' })).toBeChecked();
  await expect(app.button('Start task')).toBeInViewport({ ratio: 1 });
  expect(await seriousViolations(app)).toEqual([]);

  await dialog.getByLabel('Set-up command').fill('cp .env ready');
  await keyboard.press('Enter');
  await expect(dialog).toContainText('Set-up: cp .env ready · copies .env');
  await app.button('Start from your main instead').click();
  await expect(dialog).toContainText('The task includes 1 unpushed commit of main.');
  await dialog.getByRole('checkbox', { name: 'Plan first' }).check();
  await keyboard.press('Control+Shift+Enter');
  await expect(dialog).toContainText('Started round-totals-cart.');
  await expect(prompt).toBeFocused();
  await expect(prompt).toHaveValue('');
  await expect(attached).toHaveCount(0);
  await expect.poll(() => model.requests[0]?.body).toMatch(/iVBORw0KGgo/);
  const first = main.in(`${main.dir}.worktrees/round-totals-cart`);
  expect([first.read('ready'), first.read('mine.txt')]).toEqual(['KEY=1\n', '']);
  await keyboard.press('Escape');
  await app.isInFront(shell);

  main.git('remote', 'set-url', 'origin', '/nowhere/bakery.git');
  await app.command('New task');
  await expect(dialog.getByRole('checkbox', { name: 'Plan first' })).toBeChecked();
  await keyboard.type('Label the allergens');
  await dialog.getByLabel('Base').fill('mian');
  await keyboard.press('Escape');
  await app.command('New task');
  await expect(dialog.getByLabel('Base')).toHaveValue('mian');
  await expect(dialog.getByRole('status')).toContainText('mian');
  await keyboard.press('Control+Enter');
  const problem = dialog.locator('footer').getByRole('alert');
  await expect(problem).toContainText('The fetch from origin was refused');
  await app.button('Start without fetching').click();
  await expect(problem).toContainText('The base "mian" is no branch, tag or commit');
  await expect(prompt).toHaveValue('Label the allergens');
  await dialog.getByLabel('Base').fill('main');
  await expect(dialog).toContainText('leaves out 1 unpushed commit of main');
  await keyboard.press('Control+Enter');
  await app.button('Start without fetching').click();
  await expect(dialog).toHaveCount(0);
  await expect.poll(() => model.heard).toContain('Label the allergens');
  expect(main.in(`${main.dir}.worktrees/label-allergens`).read('theirs.txt')).toBe('');
});

test('recto new takes a base, a remote’s branch and plan mode, and keeps its remarks off standard output', async ({
  recto: app,
  sandbox,
  model,
}) => {
  const { main, remote } = withRemote(sandbox, { 'a.txt': '' });
  remote.git('branch', 'release');
  remote.worktree('tax').commit({ 'tax.txt': 'tax\n' });
  sandbox.installAgents(['claude']);
  await app.launch(sandbox.project);
  const flags = ['--agent', 'claude', '--dir', main.dir, '--base', 'release'];
  const made = await sandbox.run('recto', [
    'new',
    ...flags,
    '--worktree',
    'origin/tax',
    '--plan',
    '--prompt',
    'Go on',
    '--json',
  ]);
  const [{ id, dir }] = await app.sessions();
  expect([JSON.parse(made.stdout), made.stderr]).toEqual([{ id }, 'It starts from origin/tax, and follows it.\n']);
  expect(main.in(dir).read('tax.txt')).toBe('tax\n');
  await expect.poll(() => model.requests[0]?.body).toContain('Plan mode is active');
  expect(JSON.parse(await app.recto('tasks', '--json'))).toMatchObject([{ branch: 'tax', base: 'origin/release' }]);
  expect(await sandbox.run('recto', ['new', ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--base needs --worktree'),
  });
});
