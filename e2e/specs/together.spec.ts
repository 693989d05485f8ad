import { Repository } from '../support/repository';
import { expect, test } from '../support/test';

test('two tasks that break each other are named, and once they pass together they all land', async ({
  recto: app,
  sandbox,
}) => {
  const main = Repository.at(sandbox.project, sandbox.env, {
    'check.sh': '! [ -e salt -a -e sugar ] || { echo "Error: salt and sugar"; exit 1; }\n',
  });
  await app.launch(main.dir);
  const dialog = app.window.getByRole('dialog');
  const files = {};
  for (const name of ['salt', 'flour', 'sugar']) {
    const id = await app.recto('new', '--agent', 'shell', '--worktree', name, '--dir', main.dir);
    files[name] = main.in((await app.session(id)).dir);
    files[name].write({ [name]: `${name}\n` });
  }
  await app.button('Tasks').click();
  await app.button('Check together').click();
  await dialog.getByRole('textbox', { name: 'Check command' }).fill('sh check.sh');
  await dialog.getByRole('button', { name: 'Run checks' }).click();
  const banner = app.tasks.getByRole('region', { name: /together/ });
  await expect(banner.getByRole('status')).toHaveText(/^salt and sugar .*fail together/);
  await expect(banner).toContainText('Error: salt and sugar');

  files.sugar.git('clean', '--force');
  files.sugar.commit({ honey: 'honey\n' });
  await expect(banner).toContainText('has changed since');
  await banner.getByRole('button', { name: 'Check again' }).click();
  await banner.getByRole('button', { name: 'Land them all…' }).click();
  await dialog.getByRole('textbox', { name: 'Commit message of salt' }).fill('Add salt');
  await dialog.getByRole('textbox', { name: 'Commit message of flour' }).fill(' ');
  await dialog.getByRole('button', { name: 'Merge into main' }).click();
  await expect(dialog).toContainText('“flour” needs a message.');
  await dialog.getByRole('radio', { name: 'Squash' }).check();
  await dialog.getByRole('textbox', { name: 'Squash message of flour' }).fill('Add flour');
  await dialog.getByRole('button', { name: 'Merge into main' }).click();
  await expect(banner.getByRole('status')).toHaveText('salt, flour and sugar have landed.');
  expect(main.git('ls-files').split('\n')).toEqual(['check.sh', 'flour', 'honey', 'salt']);
  expect(main.git('log', '--format=%s').split('\n')).toEqual(expect.arrayContaining(['Add salt', 'Add flour']));
});
