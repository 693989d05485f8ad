import { LIMITS } from '@shared/limits';
import type { App } from '../support/app';
import { doubleClick } from '../support/mouse';
import {
  answerForm,
  answersOnceThereAre,
  CACHE_FORM,
  chip,
  expectDelivered,
  fixture,
  showPage,
  waitOutRateLimit,
} from '../support/pages';
import { AGENTS } from '../support/sandbox';
import { expect, test } from '../support/test';

const CONTROLS = `<form data-feedback>
  <input name=text aria-label=text required><textarea name=long aria-label=long></textarea>
  <input name=count type=number value=3><input name=day type=date value=2026-12-25><input name=level type=range value=20>
  <input name=hue type=color value=#112233><input name=hidden type=hidden value=h><input name=off value=x disabled>
  <input name=agree type=checkbox aria-label=agree><input name=unticked type=checkbox><input name=action value=clash>
  <input name=flour type=checkbox value=rye aria-label=rye><input name=flour type=checkbox value=spelt>
  <select name=size aria-label=size><option>S<option>L</select>
  <select name=days aria-label=days multiple><option>Mon<option>Tue<option>Wed</select>
  <button value=approve>Approve</button><button formnovalidate>Request changes</button>
</form>
<form><input name=text aria-label=second><input type=submit value=Other></form>`;

async function writeComment(app: App, text: string): Promise<void> {
  await expect(app.window.getByRole('textbox', { name: 'Comment' })).toBeFocused();
  await app.window.keyboard.type(`${text}\n`);
}

test('every control, several forms and buttons, and the page’s own validation', async ({ app }) => {
  const id = await app.open('shell');
  await showPage(app, id, 'controls.html', CONTROLS);
  const field = (name: string) => app.page.getByLabel(name, { exact: true });
  await field('second').fill('for the other form');
  await app.page.getByRole('button', { name: 'Approve' }).click();
  await expect(field('text')).toBeFocused();
  await app.button('Send to agent').click();
  await expect(app.pane.getByRole('alert')).toContainText('needs attention');

  await field('text').fill('one');
  await field('text').press('Enter');
  await field('long').fill('two\nlines');
  await field('agree').check();
  await field('rye').check();
  await field('size').selectOption('L');
  await field('days').selectOption(['Mon', 'Wed']);
  await expect(app.pane).toContainText('7 fields · draft kept');
  await app.crash();
  await app.launch();
  await expect(field('long')).toHaveValue('two\nlines');
  await app.page.getByRole('button', { name: 'Approve' }).click();
  const [first] = await answersOnceThereAre(1, app, id);
  expect(first?.action).toBe('approve');
  expect(first?.fields).toEqual({
    text: 'one',
    long: 'two\nlines',
    count: '3',
    day: '2026-12-25',
    level: '20',
    hue: '#112233',
    hidden: 'h',
    agree: 'on',
    action: 'clash',
    flour: ['rye'],
    size: 'L',
    days: ['Mon', 'Wed'],
  });
  await expect(chip(app, 'controls').getByRole('img', { name: 'Answered' })).toBeVisible();

  await expect(app.pane).toContainText('1 field · draft kept');
  await app.window.reload();
  await expect(field('text'), 'what was sent stays in the form').toHaveValue('one');
  await waitOutRateLimit(first);
  await app.page.getByRole('button', { name: 'Other' }).click();
  const [, second] = await answersOnceThereAre(2, app, id);
  expect([second?.action, second?.fields]).toEqual(['Other', { text: 'for the other form' }]);

  await field('text').fill('');
  await waitOutRateLimit(second);
  await app.page.getByRole('button', { name: 'Request changes' }).click();
  expect((await answersOnceThereAre(3, app, id))[2]?.action).toBe('Request changes');
});

test('comments on text and elements are pinned, edited, removed, kept and sent with the fields and text', async ({
  app,
}) => {
  const id = await app.open('shell');
  await showPage(app, id, 'cache.md', CACHE_FORM);
  await app.page.getByRole('cell', { name: 'never' }).dblclick({ position: { x: 10, y: 15 } });
  await app.page.getByRole('button', { name: 'Comment', exact: true }).click();
  await writeComment(app, 'Really?');
  await app.button('Add a comment').click();
  await app.page.getByText('Redis · right').click();
  await writeComment(app, 'To be removed');
  await expect(app.page.getByLabel('Redis')).not.toBeChecked();
  await app.page.getByText('I suggest').click({ modifiers: ['Alt'] });
  await writeComment(app, 'Clear it');
  await app.button('3 comments').click();
  await app.button('Remove comment 2').click();
  await app.page.getByRole('button', { name: 'Clear it' }).click();
  await expect(app.window.getByRole('textbox', { name: 'Comment' })).toBeFocused();
  await app.window.keyboard.press('End');
  await writeComment(app, ' when a price changes');
  await app.window.getByLabel('Reply to this page').fill('Otherwise fine');
  await expect(app.pane).toContainText('2 comments · draft kept');

  await app.window.reload();
  await expect(app.page.getByRole('button', { name: /^You · draft/ })).toHaveCount(2);
  await app.button('Send to agent').click();
  const [answer] = await answersOnceThereAre(1, app, id);
  expect(answer).toMatchObject({ action: null, fields: { cache: 'memory' }, text: 'Otherwise fine' });
  expect(answer?.comments).toEqual([
    {
      id: expect.any(String),
      quote: 'never',
      selector: 'body > table > tbody > tr:nth-of-type(2) > td:nth-of-type(4)',
      text: 'Really?',
    },
    {
      id: expect.any(String),
      quote: 'I suggest the in-process map, expiring after 60 seconds.',
      selector: 'body > p:nth-of-type(2)',
      text: 'Clear it when a price changes',
    },
  ]);
  await expect(app.pane.getByText('Otherwise fine'), 'the sent answer stays visible').toBeVisible();
  await expect(app.window.getByLabel('Reply to this page')).toHaveValue('');
});

test('a comment on a diff names its file and lines, and their revision; keys can make one', async ({ app }) => {
  const id = await app.open('shell');
  const name = await showPage(app, id, 'menu.diff', fixture('menu.diff'));
  await app.page.locator('[data-new="14"]').dragTo(app.page.locator('[data-new="15"]'));
  await writeComment(app, 'Name this');
  await app.page.getByText('make the menu faster').click({ clickCount: 3 });
  await app.button('Add a comment').click();
  await writeComment(app, 'Keep this');
  await app.button('Send to agent').click();
  expect((await answersOnceThereAre(1, app, id))[0]?.comments).toMatchObject([
    {
      file: 'shop/menu.ts',
      line: 14,
      endLine: 15,
      side: 'new',
      text: 'Name this',
      quote: expect.stringMatching(/^ {2}cached = .*\n {2}return cached.menu;$/),
    },
    { file: 'notes.txt', line: 1, endLine: 1, side: 'old', text: 'Keep this', quote: 'make the menu faster' },
  ]);

  const diff = (...lines: string[]): string =>
    `--- /dev/null\n+++ b/list.txt\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`;
  const commentByKeys = async (text: string, ...keys: string[]): Promise<void> => {
    await app.press('Control+Shift+K');
    await expect.poll(() => app.page.locator('body').evaluate(() => document.hasFocus())).toBe(true);
    for (const key of [...keys, 'Enter']) await app.window.keyboard.press(key);
    await writeComment(app, text);
  };
  await app.publish(id, 'list.diff', diff('rye', 'oats', 'spelt'), '--replace', name);
  await expect(app.page.getByText('spelt')).toBeVisible();
  await commentByKeys('Before', 'End', 'Shift+ArrowUp');
  await app.publish(id, 'list.diff', diff('salt', 'yeast', 'water', 'rye', 'oats', 'spelt'), '--replace', name);
  await expect(app.page.getByText('yeast')).toBeVisible();
  await expect(app.page.getByText('You · draft · on revision 2 · unchanged')).toBeVisible();
  await app.button('1 comment').click();
  await expect(app.pane.getByRole('list', { name: 'Comments' })).toContainText('Revision 2 · list.txt:2–3');
  await commentByKeys('After', 'End');
  await waitOutRateLimit((await app.savedAnswers(id))[0]);
  await app.button('Send to agent').click();
  const [, second] = await answersOnceThereAre(2, app, id);
  expect(second?.revision).toBe(3);
  expect(second?.comments.map(({ quote, line, endLine, revision }) => [quote, line, endLine, revision])).toEqual([
    ['oats\nspelt', 2, 3, 2],
    ['spelt', 6, 6, undefined],
  ]);
});

test('a refused answer names the limit and stays in the form', async ({ app }) => {
  const id = await app.open('shell');
  await showPage(app, id, 'cache.md', CACHE_FORM);
  const tooLong = 'x'.repeat(LIMITS.fieldCharacters + 1);
  await answerForm(app, tooLong);
  await expect(app.pane.getByRole('alert')).toHaveText(
    'Not sent. The field "why" has 32,001 characters, over the limit of 32,000.',
  );
  await expect(app.page.getByLabel('Why')).toHaveValue(tooLong);
  expect(await app.savedAnswers(id)).toEqual([]);
  await expect(app.pane.getByRole('region', { name: 'What will be sent' })).toContainText(/Button\s*build/);
});

test('only what the user chose is sent, and once; a new page follows one that is done with', async ({ app }) => {
  const id = await app.open('shell');
  const form = (second: string, more = ''): string => `<h1>Or ${second}</h1><form>
    <label><input type=radio name=store value=redis checked>redis</label>
    <label><input type=radio name=store value=${second}>${second}</label>
    <select name=backup aria-label=backup><option>none<option>${second}-dump</select>${more}<button>Go</button></form>`;
  const name = await showPage(app, id, 'store.html', form('sqlite', '<input name=why aria-label=why>'));
  const reply = app.pane.getByRole('textbox', { name: 'Reply to this page' });

  await test.step('words take no default along unseen', async () => {
    await reply.fill('Wait, neither.');
    await expect(app.pane.getByRole('region', { name: 'What will be sent' })).toContainText(/store\s*redis/);
    await app.button('Leave the form out').click();
    await app.button('Send to agent').click();
    const [answer] = await answersOnceThereAre(1, app, id);
    expect([answer?.text, answer?.fields]).toEqual(['Wait, neither.', {}]);
  });

  await test.step('a revision puts no default in place of a choice, and names what it has no place for', async () => {
    await app.page.getByRole('radio', { name: 'sqlite' }).check();
    await app.page.getByLabel('backup').selectOption('sqlite-dump');
    await app.page.getByLabel('why').fill('one file');
    await app.publish(id, 'store.html', form('postgres'), '--replace', name);
    const unplaced = app.pane.getByRole('region', { name: 'No longer on the page' }).getByRole('definition');
    await expect(unplaced).toHaveText(['sqlite', 'sqlite-dump', 'one file']);
    await expect(app.page.getByRole('radio', { checked: true })).toHaveCount(0);
    await app.button('Earlier revision').click();
    await expect(app.page.getByRole('radio', { name: 'sqlite' })).toBeChecked();
    await app.button('Later revision').click();
    await expect(app.page.locator('input[value=postgres]')).toBeVisible();
    await app.page.getByLabel('backup').selectOption('postgres-dump');
    await expect(unplaced).toHaveText(['sqlite', 'one file']);
    await app.button('Put it in the reply').click();
    await expect(reply).toHaveValue('store: sqlite\nwhy: one file');
  });

  await test.step('a double click on the form’s button is one answer, with no refusal', async () => {
    await waitOutRateLimit((await app.savedAnswers(id))[0]);
    await doubleClick(app, app.page.getByRole('button', { name: 'Go' }));
    const [, answer] = await answersOnceThereAre(2, app, id);
    expect(answer?.fields).toEqual({ backup: 'postgres-dump' });
    await app.webpane(id, ['answers']);
    await expect(app.pane.getByRole('status')).toHaveText('Delivered');
    await expect(app.pane.getByRole('alert')).toHaveCount(0);
    expect(await app.savedAnswers(id)).toHaveLength(2);
  });

  await reply.focus();
  await app.publish(id, 'next.md', '# What next');
  await expect(app.page.getByRole('heading', { name: 'What next' })).toBeVisible();
  await expect(reply).toBeFocused();
});

for (const agent of AGENTS) {
  test(`${agent}: the largest answer arrives whole, past a busy agent and kill -9; a waiting call needs no notice`, async ({
    app,
    model,
  }) => {
    const id = await app.open(agent);
    const fields = Object.fromEntries(
      Array.from({ length: 9 }, (_, at) => [`f${at}`, `${at}é漢"😀 word `.repeat(1612)]),
    );
    const boxes = Object.entries(fields).map(([name, value]) => `<input type=hidden name=${name} value='${value}'>`);
    let release = (): void => {};
    const until = new Promise<void>((resolve) => {
      release = resolve;
    });
    model.on(
      'big form',
      { mcp: 'publish_page', args: { title: 'Big', content: `<form><button>Go</button>${boxes.join('')}</form>` } },
      { say: 'Busy.', until },
    );
    await app.send(id, 'the big form');
    await app.page.getByRole('button', { name: 'Go' }).click();
    await expect(app.pane.getByRole('status')).toContainText('Queued');
    await app.crash();
    await app.launch();
    release();
    await expect(app.pane.getByRole('status')).toHaveText('Delivered', { timeout: 90_000 });
    await expect.poll(() => model.results.at(-1)).toContain('That is all');
    const [saved] = await app.savedAnswers(id);
    expect(Buffer.byteLength(JSON.stringify(saved))).toBeGreaterThan(LIMITS.answerBytes * 0.99);
    expect(JSON.stringify(saved?.fields) === JSON.stringify(fields)).toBe(true);
    const parts = model.results.flatMap(
      (text) => /^(.*?)\n+\[Part \d+ of/s.exec(text.replace(/^Wall time[^\n]*\nOutput:\n*/, ''))?.[1] ?? [],
    );
    expect(parts.join('') === JSON.stringify([saved]), `${parts.length} parts join up`).toBe(true);
    await app.reaches(id, 'idle');

    const notices = () => model.heard.split('The user answered page').length;
    const before = notices();
    model.on(
      'wait for me',
      { mcp: 'publish_page', args: { title: 'Small', content: CACHE_FORM } },
      { mcp: 'get_answers', args: { wait_seconds: 100 } },
    );
    await app.send(id, 'wait for me');
    await chip(app, 'Small').click();
    await expect(app.pane).toContainText('is waiting for an answer');
    await answerForm(app, 'at once');
    await expect(app.pane.getByRole('status')).toHaveText('Delivered');
    await expect.poll(() => model.results.at(-1)).toContain('"why":"at once"');
    await app.reaches(id, 'idle');
    expect(notices()).toBe(before);
  });
}

test('a webpane --wait that its agent has abandoned does not swallow the answer', async ({ app, sandbox, model }) => {
  const id = await app.open('claude');
  await app.ask(id, 'hello');
  const abandoned = app.webpane(id, [sandbox.write('cache.md', CACHE_FORM), '--wait']);
  await answerForm(app, 'not swallowed');
  expect((await abandoned).stdout).toContain('not swallowed');
  await expect.poll(() => model.results.join()).toContain('not swallowed');
  await app.reaches(id, 'idle');

  // Nor when the agent has since begun another turn.
  const leftOver = app.webpane(id, [sandbox.write('cache.md', CACHE_FORM), '--title', 'Again', '--wait']);
  await chip(app, 'Again').click();
  await expect(app.page.getByLabel('Why')).toHaveValue('');
  await app.ask(id, 'one turn');
  model.on('another turn', { say: 'Done.', until: leftOver });
  await app.send(id, 'another turn');
  await answerForm(app, 'nor this');
  await expect.poll(() => model.results.join()).toContain('nor this');
});

test('codex: after Esc an answer wakes it; with no server the pane says that the queue is paused', async ({
  app,
  model,
}) => {
  const interrupt = async (...args: string[]): Promise<string> => {
    const id = await app.open('codex', ...args);
    const results = model.results.length;
    model.on(
      'slowly',
      { mcp: 'publish_page', args: { title: 'Cache', content: CACHE_FORM } },
      { say: 'Never.', until: new Promise(() => {}) },
    );
    await app.send(id, 'slowly');
    await expect.poll(() => model.results).toHaveLength(results + 1);
    await app.press('Escape');
    await app.reaches(id, 'idle');
    return id;
  };
  await interrupt();
  await answerForm(app, 'at once');
  await expectDelivered(app, model, 'at once');

  const id = await interrupt('--no-daemon');
  await answerForm(app, 'after Esc');
  await expect(app.pane.getByRole('status')).toContainText(/Queued.*paused its queue.*Paste into prompt/);
  await app.send(id, 'go on');
  await expect.poll(() => model.results.join()).toContain('after Esc');
});
