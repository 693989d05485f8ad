import { seriousViolations } from '../support/desktop';
import { answersOnceThereAre, chip, commentOn, showPage, waitOutRateLimit } from '../support/pages';
import { expect, test } from '../support/test';

test('an agent’s reply stands under its comment in a later revision, and the user replies again by keyboard', async ({
  app,
}) => {
  const id = await app.open('shell');
  const reply = (comment: string, text: string) =>
    app.webpane(id, ['report'], JSON.stringify({ replies: [{ comment, text }] }));
  const name = await showPage(app, id, 'plan.md', '# Plan\n\nKeep the codes in Redis.\n\nBake for 40 minutes.');
  await commentOn(app, 'Redis', 'Explain or drop');
  await commentOn(app, 'the codes', 'Which?');
  await app.button('Send to agent').click();
  const [first] = await answersOnceThereAre(1, app, id);

  await showPage(app, id, 'script.html', '<p>Live totals</p><script>1</script>');
  await reply(first.comments[0].id, 'Kept. <b>Two</b> servers share them.');
  await expect(chip(app, 'plan.md').getByRole('img', { name: 'New reply' })).toBeVisible();
  await app.publish(id, 'plan.md', '# Plan\n\nKeep the codes in Redis.\n\nBake for 35 minutes.', '--replace', name);
  await chip(app, 'plan.md').click();
  const thread = 'You · on revision 1 · unchangedExplain or dropShellKept. <b>Two</b> servers share them.';
  await expect(app.page.getByRole('article').first()).toHaveText(`${thread}Reply`);
  await expect(chip(app, 'plan.md').getByRole('img', { name: 'New reply' })).toBeHidden();

  await app.button('1 reply').press('Enter');
  await expect(app.page.getByRole('article').first()).toBeFocused();
  await app.window.keyboard.press('Tab');
  await app.window.keyboard.press('Enter');
  await app.window.getByRole('textbox', { name: 'Comment', exact: true }).fill('Then say so');
  await app.window.keyboard.press('Enter');
  await waitOutRateLimit(first);
  await app.button('Send to agent').click();
  const [, second] = await answersOnceThereAre(2, app, id);
  expect(second.comments).toMatchObject([{ quote: 'Redis', text: 'Then say so', inReplyTo: 'Explain or drop' }]);
  await reply(second.comments[0].id, 'Done.');
  await expect(app.page.getByRole('article')).toHaveText([thread, 'You · sentThen say soShellDone.Reply', /Which\?$/]);
  await app.window.screenshot({ path: test.info().outputPath('thread.png') });

  await chip(app, 'script.html').click();
  await commentOn(app, 'totals', 'Of what?');
  await app.button('Send to agent').click();
  const onScripted = (await answersOnceThereAre(3, app, id))[2];
  await reply(onScripted.comments[0].id, 'Of the basket.');
  await expect(app.pane.getByText('Of the basket.')).toBeVisible();
  await expect(app.page.getByText('Of the basket.'), 'no script can read it').toHaveCount(0);
  await app.button(/^Reply on/).click();
  await expect(app.window.getByRole('textbox', { name: 'Comment', exact: true })).toBeFocused();
  await app.window.screenshot({ path: test.info().outputPath('scripted.png') });
  expect(await seriousViolations(app)).toEqual([]);
});
