import type { App } from '../support/app';
import { listenForContact } from '../support/listener';
import { answerForm, answersOnceThereAre, CACHE_FORM, chip, showPage } from '../support/pages';
import { expect, test } from '../support/test';

/** Waits for a new spare frame, does `show`, and checks that the pane took that frame. */
async function inSpareFrame(app: App, show: () => Promise<unknown>): Promise<void> {
  const address = await app.window.locator('.spare-frame[data-loaded]').getAttribute('src');
  await show();
  await expect(app.pane.locator('iframe')).toHaveAttribute('src', address ?? 'a spare frame');
}

test('a page written into the spare frame is drawn, keeps its place and draft, and is answered', async ({ app }) => {
  const id = await app.open('shell');
  await showPage(app, id, 'first.md', '# First');
  const filler = `${'A line that wraps differently at each width. '.repeat(12)}\n\n`.repeat(20);
  const long = `[Down](#pick-a-cache-for-the-menu)\n\n\`\`\`mermaid\ngraph LR; Start --> Finish\n\`\`\`\n\n${filler}${CACHE_FORM}\n${filler}`;
  await inSpareFrame(app, () => showPage(app, id, 'long.md', long));
  await expect(app.page.locator('.mermaid svg')).toContainText('Finish');
  await app.page.getByRole('link', { name: 'Down' }).click();
  await expect(app.page.getByRole('heading', { name: 'Pick a cache' })).toBeInViewport();
  await app.page.getByLabel('Why').fill('half');
  await expect(app.pane).toContainText('draft kept');

  await inSpareFrame(app, () => chip(app, 'first.md').click());
  await expect(app.page.locator('body')).toHaveText('First');
  await inSpareFrame(app, () => chip(app, 'long.md').click());
  await expect(app.page.getByLabel('Why')).toHaveValue('half');
  await expect(app.page.getByLabel('Why')).toBeInViewport();
  await answerForm(app, 'whole');
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([{ fields: { cache: 'redis', why: 'whole' } }]);
});

test('a page written into the spare frame has the guards, and runs and loads nothing', async ({ app }) => {
  let contacts = 0;
  const listener = await listenForContact(() => contacts++);
  const at = `http://${listener.at}`;
  const id = await app.open('shell');
  await showPage(app, id, 'first.md', '# First');
  await inSpareFrame(app, () =>
    showPage(app, id, 'still.html', `<h1>Still</h1><link rel=stylesheet href="${at}/s"><img src="${at}/i">`),
  );
  await expect(app.page.getByRole('heading', { name: 'Still' })).toBeVisible();
  await expect(app.page.locator('img')).toHaveJSProperty('complete', true);

  const body = app.page.locator('body');
  await expect(body.evaluate(() => void document.open())).rejects.toThrow('A page cannot replace itself');
  await body.evaluate((body) =>
    body.append(Object.assign(document.createElement('script'), { text: 'document.title = "ran"' })),
  );
  expect(await body.evaluate(() => [document.title, document.compatMode, origin])).toEqual(['', 'CSS1Compat', 'null']);
  expect(contacts).toBe(0);
  listener.close();
});
