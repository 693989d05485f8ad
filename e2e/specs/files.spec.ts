import type { App } from '../support/app';
import { PNG, seriousViolations } from '../support/desktop';
import { answersOnceThereAre, sendToShell } from '../support/pages';
import { lines, Repository } from '../support/repository';
import { expect, test } from '../support/test';

const files = (app: App) => app.window.getByRole('region', { name: 'Files', exact: true });
const line = (app: App, text: string) => files(app).locator('[data-line]').getByText(text, { exact: true });
const selected = (app: App) => files(app).locator('[data-line][data-selected-line]');
const heightOf = async (app: App, text: string) => Math.round((await line(app, text).boundingBox())?.y ?? -1);

test('a file is found, read and commented on by keyboard, and its place outlasts edits and a restart', async ({
  app,
  sandbox,
}) => {
  const repository = Repository.at(sandbox.project, sandbox.env, { 'src/shop/cart.txt': lines(900), 'b.txt': 'b\n' });
  const id = await app.open('shell');
  await app.command('Go to file…');
  await expect(files(app).getByRole('combobox', { name: 'Go to file' })).toBeFocused();
  await app.window.keyboard.type('scrt:400\n');
  await expect(selected(app)).toHaveText('line 400');
  await app.window.keyboard.type('JcWhy two?\n');
  await expect(files(app).getByRole('article')).toContainText('lines 400–401');
  await expect(line(app, 'line 400')).toBeInViewport();

  const height = await heightOf(app, 'line 400');
  repository.write({ 'src/shop/cart.txt': `${'new\n'.repeat(50)}${lines(900)}` });
  await expect(selected(app).first()).toHaveAttribute('data-line', '450');
  await expect.poll(() => heightOf(app, 'line 400')).toBe(height);
  await sendToShell(app);
  const [{ comments }] = await answersOnceThereAre(1, app, id);
  expect(comments).toMatchObject([{ file: 'src/shop/cart.txt', line: 450, endLine: 451, quote: 'line 400\nline 401' }]);
  await expect(files(app).getByRole('article')).toContainText('round 1');

  await app.command('Search the checkout’s text…');
  await app.window.keyboard.type('line 40');
  await expect(files(app).getByRole('status').first()).toHaveText('11 lines in 1 file');
  expect(await seriousViolations(app)).toEqual([]);
  await app.quit();
  await app.launch();
  await expect(files(app).getByRole('article')).toContainText('Why two?');
  await expect.poll(() => heightOf(app, 'line 400')).toBe(height);
  await expect(files(app).getByRole('option')).toHaveCount(12);
  await app.window.keyboard.type('nnn');
  await expect(selected(app)).toHaveText('line 401');
  await app.window.keyboard.type('/');
  await expect(files(app).getByPlaceholder(/^Find/)).toBeFocused();
  await app.window.keyboard.type('line 777');
  await expect(line(app, 'line 777')).toBeInViewport();
});

test('Markdown and images show as such, a binary file says so, and "@" completes a path', async ({ app, sandbox }) => {
  Repository.at(sandbox.project, sandbox.env, {
    'docs/plan.md': '# The plan\n\n![Logo](../logo.png)\n\nSee [the data](../data.bin).\n',
    'logo.png': PNG,
    'data.bin': '\0',
  });
  await app.open('shell');
  await app.callUpComposer();
  await app.window.keyboard.type('read @pln');
  await expect(app.window.getByRole('option')).toHaveText(['docs/plan.md']);
  await app.window.keyboard.press('Enter');
  await expect(app.composer).toHaveValue('read @docs/plan.md ');

  await app.button('Files').click();
  await files(app).getByRole('treeitem', { name: 'docs' }).click();
  await app.window.keyboard.press('ArrowDown');
  await app.window.keyboard.press('Enter');
  await expect(files(app).getByRole('img', { name: 'Logo' })).toHaveJSProperty('naturalWidth', 8);
  expect(await seriousViolations(app)).toEqual([]);
  await app.window.keyboard.press('m');
  await expect(files(app).locator('[data-line]').first()).toHaveText('# The plan');
  await app.window.keyboard.press('m');
  await files(app).getByRole('link', { name: 'the data' }).click();
  await expect(files(app)).toContainText('It is a binary file');
  await files(app).getByRole('treeitem', { name: 'logo.png' }).click();
  await expect(files(app).getByRole('img', { name: 'logo.png' })).toHaveJSProperty('naturalWidth', 8);
});
