import type { App } from '../support/app';
import { rectoJson } from '../support/conversations';
import { PNG, resize, seriousViolations } from '../support/desktop';
import { answersOnceThereAre, sendToShell } from '../support/pages';
import { lines, Repository } from '../support/repository';
import { expect, test } from '../support/test';

function heading(app: App, path: string) {
  return app.changes.locator('.file-heading', { hasText: path });
}

function card(app: App, words: string) {
  return app.changes.getByRole('article').filter({ hasText: words });
}

function line(app: App, text: string) {
  return app.changes.locator('[data-line]').getByText(text, { exact: true }).last();
}

async function openChanges(app: App, first: string): Promise<void> {
  await app.button('Changes').click();
  await expect(heading(app, first)).toBeVisible();
}

/** With no pause, as a quick typist does: the words come before their box is drawn. */
async function keys(app: App, commands: string, words?: string): Promise<void> {
  await app.window.keyboard.type(commands + (words ?? ''));
  if (words) await app.window.keyboard.press('Enter');
}

test('a review goes by keyboard, and its next round shows only what is new and accounts for each comment', async ({
  app,
  sandbox,
  model,
}) => {
  const repository = Repository.at(sandbox.project, sandbox.env, {
    'a.txt': lines(30),
    'b.txt': lines(30),
    'c.txt': lines(3),
  });
  const id = await app.open('claude', '--allowedTools=Bash');
  repository.write({ 'mine.txt': 'the user’s own\n' });
  model.on(
    'add retries',
    { shell: 'sed -i "s/^line 10$/retries = 99/" a.txt; sed -i "s/^line 20$/let names/" b.txt; echo fine >> c.txt' },
    { say: 'Added.' },
  );
  await app.type('add retries');
  await app.shows(id, 'add retries');
  await app.press('Enter');
  await app.shows(id, 'Added.');
  await app.reaches(id, 'idle');
  const { files } = await rectoJson(sandbox, 'changes', id, '--since', 'turn');
  expect(files).toMatchObject([
    { path: 'a.txt', status: 'modified', added: 1, removed: 1 },
    { path: 'b.txt' },
    { path: 'c.txt' },
  ]);

  await app.press('Control+Shift+D');
  await expect(heading(app, 'a.txt')).toBeVisible();
  await keys(app, 'nc', 'Use 3, not 99');
  await keys(app, 'vnc', 'Keep this a const');
  await keys(app, 'vv');
  await expect(app.changes).toContainText('3 of 4 files viewed2 comments · draft kept');
  // A mark is shown at once, and "kept" speaks only of the draft.
  await expect.poll(() => app.savedCheckout().viewed).toHaveLength(3);
  await app.crash();
  await app.launch();
  await expect(heading(app, 'a.txt').getByRole('checkbox', { name: 'Viewed' })).toBeChecked();
  model.on(
    'The user answered',
    { mcp: 'get_answers' },
    { shell: 'sed -i "s/= 99/= 3/; 1i import x" a.txt' },
    { say: 'Mended.' },
  );
  await app.button('Send to agent').dblclick();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([
    {
      comments: [
        { file: 'a.txt', line: 10, quote: 'retries = 99', text: 'Use 3, not 99' },
        { file: 'b.txt', line: 20, text: 'Keep this a const' },
      ],
    },
  ]);

  await expect(app.changes.getByRole('status')).toHaveText('Delivered');
  await expect(card(app, 'Use 3')).toContainText('round 1 · these lines changed');
  await expect(card(app, 'Keep this')).toContainText('round 1 · nothing changed here');
  await expect(app.changes.getByRole('navigation')).toContainText(
    /1 file changed since.*1 not viewed, unchanged2 viewed, unchanged/,
  );
  await expect(heading(app, 'a.txt').getByRole('checkbox', { name: 'Viewed' })).not.toBeChecked();
  await expect(line(app, 'let names')).toBeVisible();
  expect(await seriousViolations(app)).toEqual([]);

  await app.changes.focus();
  await keys(app, 't');
  await expect(card(app, 'Use 3').getByRole('button', { name: 'Reply' })).toBeFocused();
  await card(app, 'Use 3').getByRole('button', { name: 'Resolve' }).click();
  await card(app, 'Keep this').getByRole('button', { name: 'Ask again' }).click();
  await app.button('Send to agent').click();
  await expect.poll(() => model.results.join()).toContain('"text":"Still open: Keep this a const"');
  await expect(app.changes.getByRole('article')).toHaveText([
    /round 1Keep this a const.*round 2 · nothing changed here/,
  ]);
});

test('it follows the working tree without moving what is being read', async ({ app, sandbox }) => {
  const names = Array.from({ length: 12 }, (_, at) => `file-${String(at).padStart(2, '0')}.txt`);
  const repository = Repository.at(
    sandbox.project,
    sandbox.env,
    Object.fromEntries(names.map((name) => [name, lines(60)])),
  );
  repository.write(Object.fromEntries(names.map((name) => [name, lines(60, { 10: 'early', 40: `reading ${name}` })])));
  await app.open('shell');
  await openChanges(app, names[0]);
  await app.changes.getByRole('navigation').getByText(names[6]).click();
  const place = async () => (await line(app, `reading ${names[6]}`).boundingBox())?.y;
  await expect.poll(async () => (await heading(app, names[6]).boundingBox())?.y).toBeLessThan(120);
  const before = await place();

  repository.write({ 'a-first.txt': lines(200), [names[5]]: lines(300) });
  await expect(app.changes.getByRole('navigation')).toContainText('13 files changed');
  await expect.poll(place).toBe(before);
});

test('a review comes back at its line, after another view, another session and a restart', async ({ app, sandbox }) => {
  const names = Array.from({ length: 30 }, (_, at) => `src/part-${String(at).padStart(2, '0')}/index.ts`);
  const repository = Repository.at(sandbox.project, sandbox.env, { 'a.txt': 'a\n' });
  repository.write(Object.fromEntries(names.map((name) => [name, lines(200, { 100: `middle of ${name}` })])));
  await app.open('shell');
  await app.open('shell');
  await openChanges(app, names[0]);
  await keys(app, 'F', 'part-21');
  await expect(heading(app, names[21])).toBeInViewport();
  await expect(app.changes.getByRole('navigation').getByText('index.ts')).toHaveCount(1);
  await heading(app, names[21]).hover();
  await app.window.mouse.wheel(0, 1807);
  const middle = () => app.changes.locator('[data-line]', { hasText: `middle of ${names[21]}` });
  await expect(middle()).toBeInViewport();
  await expect.poll(() => app.window.evaluate(() => localStorage.readings)).toContain('"line":');
  const place = async () => Math.round((await middle().boundingBox())?.y);
  const before = await place();
  await middle().click();
  const drawn = await middle().elementHandle();

  await app.button('Terminal').click();
  await expect(app.changes).toBeHidden();
  expect(await seriousViolations(app)).toEqual([]);
  await app.button('Changes').click();
  expect(await drawn.evaluate((row) => row.isConnected), 'it is not drawn again').toBe(true);
  await expect.poll(place).toBe(before);
  await app.tabs.first().click();
  await expect(app.terminal).toBeVisible();
  repository.write({ 'src/part-21/later.ts': 'later\n' });
  await app.tabs.last().click();
  await expect(app.changes.getByRole('navigation').getByText('later.ts')).toBeVisible();
  await expect.poll(place).toBe(before);
  await app.quit();
  await app.launch();
  await expect.poll(place).toBe(before);
  await expect(middle()).toHaveAttribute('data-selected-line');
});

test('in a small window: one column, a commit as the scope, suggested code, and a permission', async ({
  app,
  sandbox,
  model,
}, info) => {
  const repository = Repository.at(sandbox.project, sandbox.env, { 'a.txt': lines(30) });
  repository.write({ 'a.txt': lines(30, { 10: 'retries = 99' }) });
  repository.git('commit', '--quiet', '-am', 'Retry more');
  await resize(app, 900, 600);
  const id = await app.open('claude', '--permission-mode=manual');
  await app.tabs.last().dblclick();
  await app.window.keyboard.type('A title that is too long for the heading of a small window\n');
  await app.button('Changes').click();
  await expect(app.changes.getByRole('heading', { name: 'A title that' })).toBeVisible();
  const [left, right] = [await app.button('Timeline').boundingBox(), await app.button('Check…').boundingBox()];
  expect(right.x - left.x - left.width).toBeGreaterThanOrEqual(6);
  await app.button('Choose a turn or a commit').click();
  await app.window.getByRole('menuitem', { name: /Retry more/ }).click();
  await expect(line(app, 'retries = 99')).toBeVisible();
  await expect(app.changes.getByRole('navigation')).toHaveCount(0);
  expect((await line(app, 'line 10').boundingBox()).y).toBeLessThan((await line(app, 'retries = 99').boundingBox()).y);

  await app.changes.focus();
  await keys(app, 'nc');
  await app.button('Suggest code').click();
  await app.changes.getByRole('textbox', { name: 'Suggested code' }).fill('retries = 3');
  await app.window.keyboard.press('Escape');
  await expect(card(app, 'retries = 3')).toContainText('line 10, not sent yet');
  model.on('The user answered', { mcp: 'get_answers' }, { shell: 'touch mended', ask: true }, { say: 'Mended it.' });
  await app.button('Send to agent').click();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([
    { comments: [{ file: 'a.txt', line: 10, side: 'new', quote: 'retries = 99', suggestion: 'retries = 3' }] },
  ]);
  await expect(app.changes.getByRole('region', { name: 'Permission' })).toContainText('touch mended');
  await expect(app.button('Allow')).toBeInViewport({ ratio: 1 });
  expect((await app.changes.locator('.asks').boundingBox())?.height).toBeLessThanOrEqual(160);
  await expect(card(app, 'retries = 3')).toContainText('with the agent');
  expect(await seriousViolations(app)).toEqual([]);
  await app.window.screenshot({ path: info.outputPath('small.png') });
  await app.changes.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(heading(app, 'mended')).toBeVisible();
  await app.window.keyboard.press('Control+Shift+B');
  await expect(app.terminal).toBeVisible();
  await expect(app.changes).toBeVisible();
  await app.window.screenshot({ path: info.outputPath('beside.png') });
});

test('by mouse: lines, more context, a file, an image, a revert and its undo, whitespace and find', async ({
  app,
  sandbox,
}) => {
  const repository = Repository.at(sandbox.project, sandbox.env, {
    'a.txt': lines(60),
    'logo.png': PNG,
    'space.txt': 'a b\n',
  });
  const edited = lines(60, { 30: '<b>first</b>', 50: 'second' });
  repository.write({
    'a.txt': edited,
    'logo.png': Buffer.concat([PNG, PNG]),
    'package-lock.json': '"needle"\n',
    'space.txt': 'a  b\n',
  });
  const id = await app.open('shell');
  await openChanges(app, 'a.txt');
  await app.button('Side by side').click();
  await app.changes.locator('[data-expand-button]').first().click();
  await app.changes.locator('[data-column-number="20"]').first().hover();
  await app.window.mouse.down();
  await app.changes.locator('[data-column-number="22"]').first().hover();
  await app.window.mouse.up();
  await app.window.getByRole('textbox', { name: 'Comment', exact: true }).fill('Far from any change');
  await app.button('Pin comment').click();

  // The list ignores the pointer for a moment after it has scrolled.
  await expect(async () => {
    await line(app, 'second').hover();
    await expect(app.button('Revert this hunk')).toBeVisible({ timeout: 500 });
  }).toPass({ timeout: 45_000 });
  await app.button('Revert this hunk').click();
  await expect.poll(() => repository.read('a.txt')).toBe(lines(60, { 30: '<b>first</b>' }));
  await expect(card(app, 'Far from any change')).toBeVisible();
  await app.button('Undo').click();
  await expect.poll(() => repository.read('a.txt')).toBe(edited);

  await app.changes.getByRole('navigation').getByText('logo.png').click();
  for (const name of ['Before', 'After'])
    await expect(app.changes.getByRole('img', { name })).toHaveJSProperty('naturalWidth', 8);
  await app.button('Comment on logo.png').click();
  await keys(app, '', 'Too red');
  await app.button('Ignore whitespace').click();
  await expect(app.changes.getByRole('navigation')).toContainText('+3 −2');
  await expect(line(app, '"needle"')).toBeHidden();
  await app.window.keyboard.press('Control+Shift+F');
  await keys(app, '', 'needle');
  await expect(line(app, '"needle"')).toBeVisible();
  await app.window.keyboard.press('Escape');

  await sendToShell(app);
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([
    {
      comments: [
        { file: 'a.txt', line: 20, endLine: 22, quote: 'line 20\nline 21\nline 22' },
        { file: 'logo.png', text: 'Too red' },
      ],
    },
  ]);
  await app.changes.press('Escape');
  await expect(app.terminal).toBeVisible();
});

test('keys never go into a comment that is out of sight', async ({ app, sandbox }) => {
  const names = Array.from({ length: 12 }, (_, at) => `file-${String(at).padStart(2, '0')}.txt`);
  Repository.at(sandbox.project, sandbox.env, { 'a.txt': 'a\n' }).write(
    Object.fromEntries(names.map((name) => [name, lines(150)])),
  );
  await app.open('shell');
  await openChanges(app, 'file-00.txt');
  const box = app.changes.locator('.review-card textarea');
  await keys(app, 'jcToo long');
  await expect(box).toHaveValue('Too long');
  await heading(app, 'file-00.txt').hover();
  await app.window.mouse.wheel(0, 15_000);
  await expect(box).toHaveCount(0);
  await keys(app, '!');
  await expect(box).toBeInViewport();

  await app.changes.locator('.side-row', { hasText: 'file-10.txt' }).click();
  await expect(heading(app, 'file-10.txt')).toBeInViewport();
  await keys(app, 'v');
  await expect(app.changes.getByRole('img', { name: 'viewed' })).toHaveCount(1);
  await expect(app.changes.locator('.side-row', { hasText: 'Too long' })).toHaveText('Too long!');
});

test('outside a repository the view says so, and shows the changes once there is one', async ({ app, sandbox }) => {
  const id = await app.open('shell');
  await app.button('Changes').click();
  await expect(app.changes.getByRole('alert')).toContainText('is not in a git repository');
  expect(await sandbox.run('recto', ['changes', id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not in a git repository'),
  });
  Repository.at(sandbox.project, sandbox.env).write({ 'a.txt': 'a\n' });
  await expect(line(app, 'a')).toBeVisible();
});
