import { readFileSync } from 'node:fs';
import { LIMITS } from '@shared/limits';
import { dropFiles, PNG } from '../support/desktop';
import { answersOnceThereAre, CACHE_FORM, chip, commentOn, showPage } from '../support/pages';
import { expect, test } from '../support/test';

const FILLER = Array.from({ length: 30 }, (_, at) => `Step ${at} of the bake takes its usual time.`).join('\n\n');
const guide = (start: string, end: string) => `# Guide\n\n${start}\n\n## Dough\n\n${FILLER}\n\n## Oven\n\n${end}\n`;

test('a revision shows what changed since it was last read, and earlier comments say what became of their text', async ({
  app,
}) => {
  const id = await app.open('shell');
  const name = await showPage(
    app,
    id,
    'guide.md',
    guide('Use rye.\n\n- Salt it well\n- Phone the mill', 'Bake for 40 minutes.'),
  );
  const revise = (start: string, end: string) => app.publish(id, 'guide.md', guide(start, end), '--replace', name);
  await commentOn(app, 'Use rye', 'Good');
  await commentOn(app, 'the mill', 'Why?');
  await commentOn(app, '40 minutes', 'Too long');
  await app.button('Send to agent').click();
  await answersOnceThereAre(1, app, id);

  // Two revisions come while the user is in another tab.
  await app.open('shell');
  await revise('Use rye.\n\n- Salt it well', 'Bake for 40 minutes.');
  await revise('Use rye.\n\n- Salt it well', 'Bake for 35 minutes.');
  await app.tabs.first().click();
  await expect(app.page.locator('del')).toHaveText(['Phone the mill', '40']);
  await expect(app.page.getByRole('article')).toHaveText([
    'You · on revision 1 · unchangedGood',
    'You · on revision 1 · its text is gonethe millWhy?',
    'You · on revision 1 · this changedToo long',
  ]);
  await app.button('Next change').click();
  await expect(app.page.locator('del').first()).toBeInViewport();
  await app.window.screenshot({ path: test.info().outputPath('changes.png') });
  await app.button('Next change').click();
  await expect(app.page.locator('ins')).toBeInViewport();

  await commentOn(app, '35', 'Better');
  await app.button('2 changes').click();
  await expect(app.page.getByText('Bake for 35 minutes.', { exact: true })).toBeVisible();
  await expect(app.page.locator('ins, del')).toHaveCount(0);
  await app.button('Outline').click();
  await app.window.getByRole('menuitem', { name: 'Dough' }).click();
  await expect(app.page.getByRole('heading', { name: 'Dough' })).toBeInViewport();

  await app.publish(id, 'first.md', CACHE_FORM, '--title', 'First form');
  await expect(chip(app, 'First form')).toHaveAttribute('aria-current', 'false');
  await app.button('Send to agent').click();
  const [, { comments }] = await answersOnceThereAre(2, app, id);
  expect(comments).toEqual([
    { id: expect.any(String), quote: '35', selector: 'body > p:nth-of-type(32)', text: 'Better' },
  ]);
  await expect(app.page.getByText('You · sent')).toBeVisible();
  await app.publish(id, 'second.md', CACHE_FORM, '--title', 'Second form');
  await expect(chip(app, 'Second form'), 'it comes forward once the user is free').toHaveAttribute(
    'aria-current',
    'true',
  );
  await expect(app.page.getByLabel('Why')).toBeVisible();
  await expect(chip(app, 'First form').getByRole('img', { name: 'Unread' })).toBeVisible();
});

test('the page on show keeps its chip in view when a revision’s buttons take room', async ({ app }) => {
  const id = await app.open('shell');
  await showPage(app, id, 'first.md', '# The plan for the first half of the year');
  const title = 'The plan for the second half of the year';
  const name = await app.publish(id, 'second.md', `# ${title}\n\nUse rye.`);
  await chip(app, title).click();
  await expect(app.page.getByText('Use rye.')).toBeVisible();
  await app.publish(id, 'second.md', `# ${title}\n\nUse spelt.`, '--replace', name);
  await expect(app.button('1 change')).toBeVisible();
  await expect(chip(app, title)).toBeInViewport({ ratio: 0.98 });
});

test('images are dropped or pasted into an answer and pinned, and a bad one costs nothing else', async ({
  app,
  sandbox,
}) => {
  const id = await app.open('shell');
  const large = Buffer.from(
    await app.window.evaluate(async () => {
      const canvas = new OffscreenCanvas(3000, 1500);
      Object.assign(canvas.getContext('2d'), { fillStyle: '#468' }).fillRect(0, 0, 3000, 1500);
      return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
    }),
  );
  await showPage(app, id, 'shop.png', large);
  const picture = app.page.getByRole('img');
  const box = await picture.boundingBox();
  await picture.click({ position: { x: box.width / 4, y: box.height / 2 } });
  await app.window.getByRole('textbox', { name: 'Comment', exact: true }).fill('The door');
  await app.window.keyboard.press('Enter');
  const reply = app.window.getByRole('textbox', { name: 'Reply to this page' });
  await reply.fill('Like these');

  const files = [
    sandbox.write('torn.png', PNG.subarray(0, 30)),
    sandbox.write('wide.png', large),
    sandbox.write('huge.png', Buffer.concat([PNG, Buffer.alloc(LIMITS.imageBytes)])),
  ];
  await dropFiles(app, [box.x + 20, box.y + 20], files);
  await expect(app.pane.getByRole('alert')).toHaveText(
    /torn\.png cannot be read.*huge\.png is 25\.1 MiB, over the limit/,
  );
  await app.electron.evaluate(
    ({ clipboard, nativeImage }, bytes) => clipboard.writeImage(nativeImage.createFromBuffer(Buffer.from(bytes))),
    [...PNG],
  );
  await reply.press('Control+v');
  await expect(app.pane.getByRole('list', { name: 'Images' }).getByRole('listitem')).toHaveCount(2);
  await app.pane.getByRole('img', { name: 'wide.png' }).click();
  await app.button('Pin a comment on the image').click();
  await app.window.keyboard.type('This blue');
  await app.window.screenshot({ path: test.info().outputPath('pins.png') });
  await app.button('Done').click();
  await expect(app.pane).toContainText('draft kept');

  await app.crash();
  await app.launch();
  await expect(app.page.getByRole('button', { name: 'Pin 1', exact: true })).toBeVisible();
  await app.window.screenshot({ path: test.info().outputPath('images.png') });
  await app.button('Send to agent').click();
  await answersOnceThereAre(1, app, id);
  const [{ text, images, comments }] = JSON.parse((await app.webpane(id, ['answers'])).stdout);
  const near = (x: number, y: number) => ({ x: expect.closeTo(x, 1), y: expect.closeTo(y, 1) });
  expect([text, images.length, comments]).toMatchObject([
    'Like these',
    2,
    [
      { text: 'The door', point: near(0.25, 0.5) },
      { text: 'This blue', point: near(0.5, 0.5), image: images[0] },
    ],
  ]);
  expect(readFileSync(images[0]).equals(large), 'the original is kept').toBe(true);
  const scaled = readFileSync(`${images[0]}.scaled`);
  expect([scaled.readUInt32BE(16), scaled.readUInt32BE(20)]).toEqual([2000, 1000]);
});
