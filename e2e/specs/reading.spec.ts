import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import { PNG, readClipboard } from '../support/desktop';
import { CACHE_FORM, chip, choose, fixture, showPage } from '../support/pages';
import { expect, test } from '../support/test';

const LONG = `# Long\n\n${Array.from({ length: 200 }, (_, line) => `Paragraph ${line} of rye.`).join('\n\n')}`;

test('every format is drawn, and heavy renderers load only where needed', async ({ app, sandbox }) => {
  const id = await app.open('shell');
  const hasMermaid = () => app.page.locator('body').evaluate(() => 'mermaid' in window);
  await showPage(app, id, 'plan.md', fixture('plan.md'));
  await expect(app.page.locator('.mermaid svg')).toContainText('In the map?');
  await expect(app.page.getByRole('cell', { name: 'Redis' })).toBeVisible();
  await expect(app.page.getByRole('checkbox', { checked: true })).toHaveCount(1);
  await expect(app.page.locator('.hljs-keyword').first()).toHaveText('export');
  await expect(app.page.getByLabel('Expiry in seconds')).toHaveValue('60');
  await expect(app.page.locator('body')).not.toContainText('status: draft');
  expect(await hasMermaid()).toBe(true);

  await showPage(app, id, 'menu.patch', fixture('menu.diff'));
  await expect(app.page.locator('summary')).toHaveText(['shop/menu.ts +4 −2', 'notes.txt +0 −2']);
  await expect(app.page.getByText("'<h1>Menu</h1>'")).toBeVisible();
  expect(await hasMermaid()).toBe(false);
  await showPage(app, id, 'shot.png', PNG);
  await expect(app.page.getByRole('img')).toHaveJSProperty('naturalWidth', 8);
  await showPage(
    app,
    id,
    'oven.svg',
    '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><text y="20">Oven</text></svg>',
  );
  await expect(app.page.locator('svg text')).toHaveText('Oven');
  await showPage(app, id, 'notes.txt', '<b>not bold</b> # nor a heading');
  await expect(app.page.locator('pre')).toHaveText('<b>not bold</b> # nor a heading');

  sandbox.write('site/art/my shot.png', PNG);
  sandbox.write('site/look.css', 'h1 { color: rgb(1, 2, 3) }');
  sandbox.write('site/go.js', 'document.querySelector("p").textContent = "ran é"; missing();');
  sandbox.write('secret.png', PNG);
  const html = `<link rel=stylesheet href=look.css><h1>Site</h1><p></p><img src="art/my%20shot.png"><img src="../secret.png">
    <script src=go.js></script><script src="https://cdn.example.com/x.js"></script>`;
  const { stderr } = await app.webpane(id, [sandbox.write('site/index.html', html)]);
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringContaining('../secret.png will not load'),
    expect.stringContaining('x.js will not load: a page has no network'),
  ]);
  await chip(app, 'Site').click();
  await expect(app.page.getByRole('heading')).toHaveCSS('color', 'rgb(1, 2, 3)');
  await expect(app.page.getByText('ran é')).toBeVisible();
  await expect(app.page.locator('img').first()).toHaveJSProperty('naturalWidth', 8);
  await expect
    .poll(async () => (await app.webpane(id, ['list'])).stdout)
    .toMatch(/06-site: script error: .*missing is not defined/);
  await showPage(app, id, 'broken.html', '<p>One</p>\n<script>\nabsent()</script>');
  await expect.poll(async () => (await app.webpane(id, ['list'])).stdout).toContain('absent is not defined (line 3)');
  expect((await app.webpane(id, ['guide'])).stdout).toContain('# Pages in Recto');
});

test('an unstyled page follows the theme, and one with colours of its own stays readable', async ({ app }) => {
  const id = await app.open('shell');
  await showPage(app, id, 'plain.html', '<p>Plain</p>');
  await expect(app.page.getByText('Plain')).toHaveCSS('color', 'rgb(37, 38, 42)');
  await app.window.evaluate("window.recto.request('settings.change', { appearance: 'dark' })");
  await expect(app.page.getByText('Plain')).toHaveCSS('color', 'rgb(230, 228, 223)');
  await showPage(app, id, 'white.html', '<style>body { background: white }</style><p>On white</p>');
  await expect(app.page.getByText('On white')).toHaveCSS('color', 'rgb(37, 38, 42)');
  await showPage(app, id, 'card.html', '<p style="background: #fafafa">On a card</p>');
  await expect(app.page.getByText('On a card')).toHaveCSS('color', 'rgb(37, 38, 42)');

  await showPage(app, id, 'pie.md', '```mermaid\npie\n"Query": 3\n"Render": 1\n```');
  // A change of theme loads the page again, which may cut a look short.
  const fills = () =>
    app.page
      .locator('.pieCircle')
      .evaluateAll((slices) => slices.map((slice) => getComputedStyle(slice).fill))
      .catch(String);
  await expect.poll(fills).toEqual(['rgb(135, 91, 30)', 'rgb(53, 98, 143)']);
  await app.window.evaluate("window.recto.request('settings.change', { appearance: 'light' })");
  await expect.poll(fills).toEqual(['rgb(232, 184, 115)', 'rgb(143, 184, 224)']);
});

test('a new page waits its turn; the pane keeps its place, finds, zooms, folds and fills the window', async ({
  app,
}) => {
  const id = await app.open('shell');
  await app.publish(id, 'long.md', `${LONG}\n\n<input autofocus>`);
  await expect(app.page.getByRole('heading', { name: 'Long' })).toBeVisible();
  await app.window.keyboard.type('still mine');
  await app.shows(id, '$ still mine');

  await app.button('Find').click();
  await app.window.keyboard.type('paragraph 15');
  await app.window.keyboard.press('Shift+Enter');
  await expect(app.pane.getByRole('search')).toContainText('11 of 11');
  await expect(app.page.getByText('Paragraph 159 of')).toBeInViewport();
  await app.window.keyboard.press('Escape');
  await app.publish(id, 'cache.md', CACHE_FORM);
  await expect(chip(app, 'Pick a cache').getByRole('img', { name: 'Unread' })).toBeVisible();
  await expect(chip(app, 'Long')).toHaveText('Long· now');
  await expect(chip(app, 'Long')).toHaveAttribute('aria-current', 'true');

  await app.button('Fold the pane').click();
  await app.button('Unfold the pane, 1 unread').click();
  await expect(app.page.getByText('Paragraph 159 of')).toBeInViewport();
  const width = async (): Promise<number> => (await app.pane.boundingBox())?.width ?? 0;
  const half = await width();
  const divider = await app.window.getByRole('separator').boundingBox();
  await app.window.mouse.move(divider?.x ?? 0, 300);
  await app.window.mouse.down();
  await app.window.mouse.move((divider?.x ?? 0) - 200, 300, { steps: 8 });
  await app.window.mouse.up();
  await expect.poll(width).toBeGreaterThan(half + 180);

  await choose(app, 'Fill the window');
  await expect(app.terminal).toHaveCount(0);
  await choose(app, 'Zoom in');
  await expect
    .poll(async () => Math.round(((await width()) / (await app.page.locator('body').evaluate(() => innerWidth))) * 10))
    .toBe(11);
  await app.button('Show the terminal').click();
  await expect(app.terminal).toContainText('still mine');
  await expect.poll(width).toBeLessThan(half + 220);
  expect(await width()).toBeGreaterThan(half + 180);
});

test('a page is copied, saved as one file, and moved to the trash', async ({ app, sandbox }) => {
  const id = await app.open('shell');
  const name = await showPage(app, id, 'plan.md', fixture('plan.md'));
  await choose(app, 'Copy');
  await expect.poll(() => readClipboard(app)).toBe(fixture('plan.md'));

  const saved = join(sandbox.project, 'saved.html');
  await app.electron.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, saved);
  await choose(app, 'Save as one file');
  await expect.poll(() => existsSync(saved)).toBe(true);

  await choose(app, 'Move to the trash');
  await expect(app.pane).toHaveCount(0);
  expect(readdirSync(join(sandbox.home, '.local/share/Trash/files'))).toEqual([`${name}.md`]);
  expect(await app.publish(id, 'next.md', '# Next')).toBe('02-next');

  const opening = app.electron.waitForEvent('window');
  await app.electron.evaluate(({ BrowserWindow }, path) => new BrowserWindow().loadFile(path), saved);
  await expect((await opening).locator('.mermaid svg')).toContainText('In the map?');
});

test('a revision replaces the page, carries unsent input over, and can be flipped back', async ({ app }) => {
  const id = await app.open('shell');
  const name = await app.publish(id, 'cache.md', CACHE_FORM);
  await app.page.getByLabel('Why').fill('typed before');
  await app.window.getByLabel('Reply to this page').fill('and this');
  expect(await app.publish(id, 'cache.md', CACHE_FORM.replace('60 seconds', '90 seconds'), '--replace', name)).toBe(
    name,
  );
  await expect(app.page.getByRole('insertion').getByText('90')).toBeVisible();
  await expect(app.page.getByLabel('Why')).toHaveValue('typed before');
  await expect(app.window.getByLabel('Reply to this page')).toBeFocused();
  await app.button('Earlier revision').click();
  await expect(app.page.getByText('after 60 seconds')).toBeVisible();
  await app.button('Later revision').click();
  await expect(app.page.getByRole('insertion').getByText('90')).toBeVisible();
  await expect(app.page.getByLabel('Why')).toHaveValue('typed before');
  await app.button('Send to agent').click();
  await expect
    .poll(() => app.savedAnswers(id))
    .toMatchObject([{ revision: 2, fields: { why: 'typed before' }, text: 'and this' }]);

  await test.step('the keyboard stays in its field, with the keys pressed while the revision loads', async () => {
    await app.page.getByLabel('Why').fill('abz');
    await app.window.keyboard.press('ArrowLeft');
    await app.publish(id, 'cache.md', CACHE_FORM.replace('60 seconds', '5 minutes'), '--replace', name);
    await expect(app.page.getByText('5 minutes')).toBeVisible();
    await expect(app.page.getByLabel('Why')).toBeFocused();
    await app.window.keyboard.type('c');

    const slow = '<script>for (const end = Date.now() + 500; Date.now() < end; );</script>';
    const before = await app.pane.locator('iframe').getAttribute('src');
    await app.publish(id, 'cache.md', `${CACHE_FORM}\n${slow}`, '--replace', name);
    await app.window.locator(`.pane iframe:not([src="${before}"])`).waitFor();
    await app.window.keyboard.type('d');
    await expect(app.page.getByLabel('Why')).toHaveValue('abcdz');
    await app.window.keyboard.type('ef');
    await expect(app.page.getByLabel('Why')).toHaveValue('abcdefz');
  });
});

test('a file dropped in by hand appears, and so does a page published while the app was closed', async ({
  app,
  sandbox,
}) => {
  const id = await app.open('shell');
  const dropped = sandbox.data('pages', 'shell', id, 'Мой <план> (1).MD');
  writeFile(dropped, Buffer.from('\ufeffFirst draft\r\n', 'utf16le'));
  await expect(chip(app, 'Мой <план> (1)')).toBeVisible();
  await expect(app.page.getByText('First draft')).toBeVisible();
  writeFile(dropped, 'Second draft');
  await expect(app.page.getByText('Second draft')).toBeVisible();

  await app.quit();
  expect(await app.publish(id, 'late.md', '# While you were out')).toContain('Recto is closed');
  await app.launch();
  await expect(chip(app, 'While you were out')).toBeVisible();
  expect(await app.pageNames(id)).toEqual(['Мой <план> (1)', '02-while-you-were-out']);
});
