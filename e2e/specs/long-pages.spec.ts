import { answersOnceThereAre, commentOn } from '../support/pages';
import { expect, test } from '../support/test';
import { longDiff, longMarkdown } from '../support/workloads';

test('a long page is searched, commented on and answered at its far end, and comes back as it was', async ({ app }) => {
  const id = await app.open('shell');
  await app.publish(id, 'year.md', `${longMarkdown(1e6)}\n<form><label>Why <input name="why"></label></form>`);
  const last = app.page.locator('p', { hasText: 'Caraway' });
  await expect(last).toBeAttached();
  await expect(app.window.getByText('Loading the rest')).toBeHidden();
  expect(await last.evaluate((element) => element.checkVisibility({ contentVisibilityAuto: true }))).toBe(false);

  await app.button('Find').click();
  const find = app.window.getByLabel('Find in page');
  await find.fill('on day 500 4 trays went');
  await expect(app.window.getByText('1 of 1')).toBeVisible();
  await expect(app.page.locator('#day-500 + p')).toBeInViewport();
  await app.window.screenshot({ path: test.info().outputPath('found.png') });
  await find.fill('caraway');
  await expect(last).toBeInViewport();
  await find.press('Escape');
  await commentOn(app, 'Caraway', 'Fennel');
  await app.page.locator('input').fill('it is sweeter');
  await expect(app.pane.getByText('1 field · draft kept')).toBeVisible();

  await app.window.reload();
  await expect(app.page.locator('input')).toHaveValue('it is sweeter');
  await expect(app.page.locator('recto-comments')).toContainText('Fennel');
  await app.button('Send to agent').click();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([
    { fields: { why: 'it is sweeter' }, comments: [{ quote: 'Caraway', text: 'Fennel' }] },
  ]);
});

test('keys pick the blocks that are in view on a long page, and lay out no others', async ({ app }) => {
  const id = await app.open('shell');
  await app.publish(id, 'year.md', longMarkdown(1e6));
  await expect(app.page.locator('#day-500')).toBeAttached();
  await expect(app.window.getByText('Loading the rest')).toBeHidden();
  await app.page.locator('body').evaluate(() => {
    const day = document.getElementById('day-500');
    day.scrollIntoView();
    const measure = Element.prototype.getBoundingClientRect;
    Element.prototype.getBoundingClientRect = function () {
      if (this.id === 'day-20') document.title = 'measured';
      return measure.call(this);
    };
  });
  await expect(app.page.locator('#day-500 + p')).toBeInViewport();
  await app.button('Add a comment').click();
  await expect(app.pane.getByText('use the arrows and Enter')).toBeVisible();
  for (const key of ['ArrowDown', 'Enter']) await app.window.keyboard.press(key);
  await app.window.getByRole('textbox', { name: 'Comment', exact: true }).fill('This day');
  await app.window.keyboard.press('Enter');
  expect(await app.page.locator('body').evaluate(() => document.title)).toBe('');
  await app.button('Send to agent').click();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([
    { comments: [{ quote: expect.stringMatching(/day 500/i) }] },
  ]);
});

test('a comment at the end of a long diff names its file and line', async ({ app }) => {
  const id = await app.open('shell');
  await app.publish(id, 'prices.diff', longDiff(4000));
  await expect(app.page.locator('.diff-line')).toHaveCount(4000);
  await expect(app.window.getByText('Loading the rest')).toBeHidden();
  await app.page.locator('.diff-gutter').last().click();
  await app.window.getByRole('textbox', { name: 'Comment', exact: true }).fill('Round it');
  await app.window.keyboard.press('Enter');
  await app.button('Send to agent').click();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([
    { comments: [{ file: 'src/prices-9.ts', line: 300, text: 'Round it' }] },
  ]);
  await app.window.screenshot({ path: test.info().outputPath('diff.png') });
});
