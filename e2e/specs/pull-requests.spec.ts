import { GH_PATHS, startGithub } from '../forge/github';
import { host, PROJECT } from '../forge/hosted';
import { Repository } from '../support/repository';
import { expect, test } from '../support/test';

test.skip(!GH_PATHS.current, 'There is no gh here.');

test('a task starts from a pull request, and a push over another’s commit takes a word', async ({
  recto: app,
  sandbox,
}) => {
  sandbox.installAgents(['claude']);
  const main = Repository.at(sandbox.project, sandbox.env, { 'a.txt': 'a\n' });
  const github = await startGithub();
  const { project, pushTo, world } = host(github, sandbox, main);
  pushTo(project, 'release', { 'release.txt': 'release\n' });
  pushTo(project, 'rye', { 'rye.txt': 'rye\n' });
  project.open({ head: { path: PROJECT, branch: 'rye' }, base: 'release', title: 'Sell rye', body: 'On Fridays.' });
  await app.launch(main.dir);
  const { window } = app;
  const dialog = window.getByRole('dialog');
  const press = (name: string) => dialog.getByRole('button', { name, exact: true }).click();

  await app.command('New task');
  await press('From an issue or pull request…');
  await dialog.getByRole('textbox', { name: 'Issue or pull request' }).fill('9');
  await press('Fill in');
  await expect(dialog).toContainText('Could not resolve to an issue');
  await dialog.getByRole('textbox', { name: 'Issue or pull request' }).fill('#1');
  await window.keyboard.press('Enter');
  await expect(dialog.getByLabel('Prompt')).toHaveValue(/Sell rye.*On Fridays/s);
  await expect(dialog.getByLabel('Prompt')).toBeFocused();
  await press('Unlink');
  await expect(dialog.getByLabel('Prompt')).toHaveValue('');
  await window.keyboard.type('1');
  await press('Fill in from that issue or pull request');
  await expect(dialog.getByLabel('Branch')).toHaveValue('origin/rye');
  await window.reload();
  await app.command('New task');
  await expect(dialog).toContainText('From pull request #1');
  await expect(dialog).toContainText('It starts from origin/rye, and follows it.');
  await dialog.getByLabel('Prompt').press('Control+Enter');
  const tasks = async () => JSON.parse(await app.recto('tasks', '--json'));
  await expect.poll(tasks).toMatchObject([{ branch: 'rye', base: 'origin/release', pullRequest: { number: 1 } }]);
  await expect(dialog).toHaveCount(0);

  await app.command('New task');
  await expect(dialog.getByLabel('Base'), 'the usual base is not the pull request’s').toHaveValue('main');
  await window.keyboard.press('Escape');

  const own = main.in((await tasks())[0].dir);
  own.commit({ 'mine.txt': 'mine\n' });
  pushTo(project, 'rye', { 'theirs.txt': 'theirs\n' });
  const theirs = project.tipOf('rye');
  await app.command('Land…');
  await press('Push to origin');
  await expect(dialog).toContainText('A forced push would take 1 commit off that branch.');
  await expect(dialog).toContainText(theirs.slice(0, 7));
  expect(project.tipOf('rye')).toBe(theirs);
  await press('Force the push');
  await expect.poll(() => project.tipOf('rye')).toBe(own.git('rev-parse', 'HEAD'));

  const mainButton = dialog.getByRole('button').last();
  await expect(mainButton).toHaveText(/^Merge #1 at/);
  world.trouble = 'offline';
  await mainButton.click();
  await expect(dialog).toContainText('Recto asks again at');
  await expect(mainButton, 'the main button is still the forge’s').toHaveText(/^Merge #1 at/);
  await github.close();
});
