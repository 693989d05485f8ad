import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PLAN_MODE, proposing, QUESTION } from '../support/asking';
import { searchHistory } from '../support/conversations';
import { chip, commentOn } from '../support/pages';
import { expect, test } from '../support/test';

const plan = (store: string, tries: number) => `# Discount codes at checkout

Customers ask for promo codes. Today \`src/cart/total.ts\` sums the lines and adds VAT.

> [!WARNING]
> This touches the payment amount, so rounding comes last.

## Data model

We store codes in ${store}, and count redemptions in the same transaction.

## Abuse

A customer may try ${tries} codes a minute.

## Roll-out

Behind a flag for staff first, then everyone on Friday.
`;

test('a question and two rounds of a plan are answered in the pane, across a crash', async ({
  app,
  model,
  sandbox,
}) => {
  const id = await app.open('claude', ...PLAN_MODE.claude);
  model.on('plan promo codes', QUESTION.claude);
  await app.send(id, 'plan promo codes at checkout');
  await expect(app.page.getByText('Dense & <dark>')).toBeVisible();
  await expect(app.button('Send to agent')).toBeDisabled();
  await app.page.getByLabel('Rye').check();
  await app.page.getByLabel('Spelt').check();
  await app.page.getByLabel('Other').fill('Emmer');
  await app.window.screenshot({ path: test.info().outputPath('question.png') });
  await app.button('Send to agent').click();
  await expect.poll(() => model.results.join()).toContain('"Which flour?"="Rye, Spelt, Emmer"');
  await expect(app.pane.getByRole('status')).toHaveText('Delivered');
  await app.reaches(id, 'idle');

  model.on(
    'go on',
    ...proposing('claude', model, plan('Redis', 5)),
    ...proposing('claude', model, plan('Postgres, beside the orders', 50)),
  );
  await app.send(id, 'go on');
  await expect(app.pane.getByText('Claude Code is waiting for your approval')).toBeVisible();
  expect(JSON.parse(await app.recto('asks', '--json'))).toEqual([
    { sessionId: id, kind: 'plan', title: 'Discount codes at checkout', answerable: true },
  ]);
  await commentOn(app, 'Redis', 'No new server for this, please.');
  await expect(app.pane).toContainText('draft kept');
  await app.crash();
  await app.launch();
  await expect(app.page.getByRole('button', { name: 'You · draft No new server' })).toBeVisible();
  await app.button('Request changes').click();

  await expect(app.page.locator('ins')).toHaveText(['Postgres, beside the orders', '50']);
  await expect(app.page.locator('del')).toHaveText(['Redis', '5']);
  await expect(app.page.getByRole('article')).toHaveText(
    'You · on revision 1 · this changedNo new server for this, please.',
  );
  await commentOn(app, 'everyone on Friday', 'Not on a Friday.');
  await expect(app.button('Approve')).toBeEnabled();
  await app.window.screenshot({ path: test.info().outputPath('plan.png') });
  await app.button('Choose a mode').click();
  await app.window.getByRole('menuitem', { name: 'Yes, manually approve edits' }).click();
  await expect.poll(() => model.results.at(-1)).toMatch(/has approved.*> everyone on Friday\nNot on a Friday/s);
  await app.shows(id, 'manual mode on');
  await expect(app.button('Approve')).toBeHidden();
  await expect(chip(app, 'Flour'), 'a finished page folds away').toBeHidden();
  await expect(chip(app, '1 finished')).toBeVisible();

  await app.reaches(id, 'idle');
  expect((await searchHistory(sandbox, 'Emmer')).length).toBeGreaterThan(0);
  const { conversationId } = await app.session(id);
  const path = join(sandbox.project, 'export.md');
  await app.recto('history', 'export', 'claude', conversationId, '--out', path);
  expect(sandbox.read(path)).toMatch(/Which flour\? Rye, Spelt.*On “Redis”: No new server.*Approved/s);
});

test('permissions are answered from the inbox, and a click never lands on one that has just come', async ({
  app,
  model,
  sandbox,
}) => {
  const has = (name: string) => existsSync(join(sandbox.project, name));
  const [codex, opencode] = [await app.open('codex'), await app.open('opencode')];
  model.on('bake', { shell: 'touch rye', ask: true }, { shell: 'touch "spelt\u202e.txt"', ask: true });
  model.on('sell', { shell: 'touch till' });
  await app.send(codex, 'bake');
  await app.reaches(codex, 'needs-you');
  await app.send(opencode, 'sell');
  const inPane = app.pane.getByRole('region', { name: 'Permission' });
  await expect(inPane).toContainText('touch till');

  await app.button('Inbox 2').click();
  const cards = app.window.getByRole('dialog', { name: 'Inbox' }).getByRole('region', { name: 'Permission' });
  const allow = cards.filter({ hasText: 'touch rye' }).getByRole('button', { name: 'Allow', exact: true });
  await expect(allow).toBeEnabled();
  await app.window.screenshot({ path: test.info().outputPath('inbox.png') });
  // Presses each "Allow" in the frame in which it appears or moves, as a click that was already on its way would.
  await app.window.evaluate(() => {
    const places = new WeakMap<Element, number>();
    let isFirstLook = true;
    const look = () => {
      for (const button of document.querySelectorAll<HTMLElement>('.inbox .ask .primary')) {
        const { bottom } = button.getBoundingClientRect();
        if (!isFirstLook && places.get(button) !== bottom) button.click();
        places.set(button, bottom);
      }
      isFirstLook = false;
      requestAnimationFrame(look);
    };
    look();
  });
  await allow.click();
  const next = cards.filter({ hasText: 'spelt⟨U+202E⟩.txt' });
  await expect(next).toContainText('Has hidden characters');
  await next.getByLabel('Reason').fill('Not that name');
  await next.getByRole('button', { name: 'Deny' }).click();
  await expect.poll(() => model.heard).toContain('Not that name');
  await app.reaches(codex, 'idle');
  expect([has('rye'), has('spelt\u202e.txt'), has('till')]).toEqual([true, false, false]);
  await expect(app.tabs.nth(1)).toHaveAttribute('aria-selected', 'true');

  await app.window.keyboard.press('Escape');
  await app.press('Enter');
  await expect(inPane, 'the terminal’s answer closes the card').toBeHidden();
  await expect.poll(() => has('till')).toBe(true);
});

test('a reply opens as a page by one key, and a Codex plan takes comments while its prompt stays the terminal’s', async ({
  app,
  model,
}) => {
  const id = await app.open('codex');
  for (const [asked, say] of [
    ['first', '# Ovens\n\nThe deck oven is free.'],
    ['second', '# Flour\n\nRye is short.'],
  ]) {
    model.on(asked, { say });
    await app.ask(id, asked);
  }
  await app.press('Control+Shift+I');
  await expect(app.page.getByText('Rye is short.')).toBeVisible();
  await app.command('Open an earlier reply');
  await app.window.getByRole('option', { name: 'Ovens' }).click();
  await commentOn(app, 'deck oven', 'Since when?');
  await app.button('Send to agent').click();
  await expect.poll(() => model.results.join()).toMatch(/"title":"Ovens".*"quote":"deck oven".*Since when/);
  await app.reaches(id, 'idle');

  await app.send(id, '/plan');
  await app.shows(id, 'Plan mode');
  model.on('plan it', ...proposing('codex', model, plan('Redis', 5)));
  await app.send(id, 'plan it');
  await app.reaches(id, 'needs-you');
  await expect(app.button('Request changes')).toBeEnabled();
  await expect(app.button('Approve')).toBeHidden();
  await app.window.screenshot({ path: test.info().outputPath('codex.png') });
  await app.button('Answer in the terminal').click();
  await expect(app.terminal.locator('textarea')).toBeFocused();
  await app.window.keyboard.press('Escape');
  await app.reaches(id, 'idle');
  await expect(app.button('Send to agent')).toBeVisible();
});
