import { resize, seriousViolations } from '../support/desktop';
import { lines, Repository } from '../support/repository';
import { expect, test } from '../support/test';

test('a line in Changes leads to its prompt and plan, and on to the Timeline or to History', async ({
  app,
  sandbox,
  model,
}) => {
  const repository = Repository.at(sandbox.project, sandbox.env, { 'a.txt': lines(3) });
  const id = await app.open('claude', '--allowedTools=Bash');
  const plan = {
    mcp: 'publish_page',
    args: { title: 'Fewer retries', content: '# Fewer retries\n\n**Three** will do.', format: 'markdown' },
  };
  model.on('retry <less>', plan, { shell: 'echo "retries = 3" >> a.txt' }, { say: 'Down to three.' });
  await app.ask(id, 'retry <less>');
  await app.shows(id, 'Down to three.');
  await app.reaches(id, 'idle');
  await app.sessions();
  repository.write({ 'a.txt': `mine\n${repository.read('a.txt')}` });
  await resize(app, 900, 600);

  const dialog = app.window.getByRole('dialog', { name: 'Why is this line here?' });
  const line = (text: string) => app.changes.locator('[data-line]').getByText(text, { exact: true }).last();
  const askAbout = async (text: string) => {
    // The turn's own snapshot is drawn first, and its lines then move from under the pointer.
    await line('mine').waitFor();
    await line(text).hover();
    await app.button('Why is this line here?').click();
  };
  await app.button('Changes').click();
  await askAbout('retries = 3');
  await expect(dialog).toContainText(
    /Claude Code · turn 1.*Promptretry <less>Plan.*Three will do\..*Not committed yet/s,
  );
  await expect(dialog.locator('.prose strong')).toHaveText('Three');
  await app.window.screenshot({ path: test.info().outputPath('why.png') });
  expect(await seriousViolations(app)).toEqual([]);
  await app.button('Show in Timeline').click();
  await expect(app.window.getByRole('region', { name: 'Timeline' })).toBeVisible();

  await app.recto('close', id);
  await app.open('shell');
  await app.button('Changes').click();
  await askAbout('mine');
  await expect(dialog).toContainText('Recto did not see this line written.');
  await app.window.keyboard.press('Escape');
  await askAbout('retries = 3');
  await app.button('Show in History').click();
  await expect(app.window.locator('.transcript [data-marked="true"]')).toContainText('retry <less>');
});
