import { GH_PATHS, startGithub } from '../forge/github';
import { host } from '../forge/hosted';
import { resize, seriousViolations } from '../support/desktop';
import { Repository } from '../support/repository';
import { expect, test } from '../support/test';

const TOTAL_TEST = `const assert = require('node:assert');
require('node:test')('total', () => assert.equal(require('./total.js'), 1250));
`;

test('with a real agent: fail, send, fix, pass, open, comment, answer, merge, archive', async ({
  recto: app,
  sandbox,
  model,
}, info) => {
  test.skip(!GH_PATHS.current, 'There is no gh here.');
  test.setTimeout(300_000);
  sandbox.installAgents(['claude']);
  const main = Repository.at(sandbox.project, sandbox.env, {
    'total.js': 'module.exports = 1250;\n',
    'total.test.js': TOTAL_TEST,
  });
  const github = await startGithub();
  const { project } = host(github, sandbox, main);
  await app.launch(main.dir);
  await resize(app, 900, 600);
  const { window } = app;
  const dialog = window.getByRole('dialog');
  const row = app.tasks.getByRole('row', { name: /bakery/ });
  const press = (name: string | RegExp) => dialog.getByRole('button', { name, exact: true }).click();
  const picture = (name: string) => window.screenshot({ path: info.outputPath(`${name}.png`) });
  const fixing = (shell: string) =>
    model.on('The user answered', { mcp: 'get_answers' }, { shell }, { say: 'Mended.' });

  model.on('Prices in pounds', { shell: 'echo "module.exports = 12.5;" > total.js' }, { say: 'Done.' });
  const order = ['--worktree', 'pounds', '--dir', main.dir, '--prompt', 'Prices in pounds'];
  const id = await app.recto(
    'new',
    '--agent',
    'claude',
    ...order,
    '--',
    '--permission-mode=manual',
    '--allowedTools=Bash',
  );
  await app.shows(id, 'Done.');
  await app.reaches(id, 'idle');

  await test.step('the check is agreed to, and fails', async () => {
    await expect(app.recto('check', id)).rejects.toThrow('Run checks');
    await dialog.getByRole('textbox', { name: 'Check command' }).fill(`'${process.execPath}' --test`);
    await picture('agreement');
    await press('Run checks');
    await app.button('Tasks').click();
    await expect(row).toContainText('Check failed');
    await window.keyboard.press('t');
    await expect(dialog.getByRole('log')).toContainText('12.5 == 1250');
    await expect(dialog.getByRole('log').getByText('12.5 == 1250').first()).toBeInViewport();
    await expect(
      dialog
        .getByRole('log')
        .getByRole('button', { name: /total\.test\.js:2/ })
        .first(),
    ).toBeVisible();
    expect(await seriousViolations(app)).toEqual([]);
    await picture('failed');
  });

  await test.step('the agent is sent the failure, and its fix passes', async () => {
    fixing('echo "module.exports = 12.5 * 100;" > total.js');
    await press('Send failures');
    await expect(row).toContainText('Check passed', { timeout: 60_000 });
    expect(model.results.join()).toContain('12.5 == 1250');
    expect(JSON.parse(await app.recto('check', '--together', '--dir', main.dir, '--json'))).toMatchObject({
      state: 'passed',
      tasks: ['pounds'],
    });
    await expect(app.tasks).toContainText('passes on');
    await picture('together');
  });

  await test.step('a pull request is opened', async () => {
    await row.click({ button: 'right' });
    await window.getByRole('menuitem', { name: 'Land…' }).click();
    await press('Commit');
    await dialog.getByRole('textbox', { name: 'Title' }).fill('Pounds');
    await picture('opening');
    await dialog.getByRole('textbox', { name: 'Base' }).fill('mian');
    await press('Open pull request');
    await expect(dialog.getByText('No branch mian')).toBeInViewport({ ratio: 1 });
    await picture('refused');
    await dialog.getByRole('textbox', { name: 'Base' }).fill('main');
    await press('Open pull request');
    await expect(dialog).toContainText('opened #1');
  });

  await test.step('a comment reaches the agent only through the user, who then replies', async () => {
    const thread = project.comment(project.pull(1), 'Name the 100.', { file: 'total.js', line: 1, side: 'new' });
    await press('Refresh');
    await press('Close');
    await row.click({ button: 'right' });
    await window.getByRole('menuitem', { name: 'Review changes' }).click();
    await expect(app.changes).toContainText('Name the 100.');
    await picture('comment');
    expect(model.results.join()).not.toContain('Name the 100.');
    fixing('echo "const PENCE = 100; module.exports = 12.5 * PENCE;" > total.js; git commit -qam "Name it"');
    await app.changes.getByRole('button', { name: 'Reply on #1', exact: true }).click();
    await window.keyboard.type('Will do.');
    await app.changes.getByRole('button', { name: 'Post reply' }).click();
    await expect.poll(() => thread.messages.at(-1).text).toBe('Will do.');
    await app.changes.getByRole('button', { name: 'Add to my review' }).first().click();
    await app.changes.getByRole('button', { name: 'Send to agent' }).click();
    await expect.poll(() => model.results.join(), { timeout: 60_000 }).toContain('Name the 100.');
    await expect.poll(() => main.git('log', '-1', '--format=%s', 'pounds'), { timeout: 60_000 }).toBe('Name it');
    await app.reaches(id, 'idle');
  });

  await test.step('it is pushed, merged and archived', async () => {
    await app.changes.getByRole('button', { name: 'Land…' }).click();
    await press('Push to origin');
    const commit = main.git('rev-parse', 'pounds').slice(0, 7);
    await expect(dialog.getByRole('button', { name: `Merge #1 at ${commit}` })).toBeEnabled();
    await picture('merging');
    await press(`Merge #1 at ${commit}`);
    await press('Archive');
    await expect
      .poll(async () => JSON.parse(await app.recto('tasks', '--all', '--json')))
      .toMatchObject([{ stage: 'archived' }]);
    expect(project.bare.git('show', 'main:total.js')).toContain('PENCE');
  });
  await github.close();
});
