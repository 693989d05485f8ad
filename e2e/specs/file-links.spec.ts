import { existsSync } from 'node:fs';
import { writeFile } from '../support/agent-homes';
import type { App } from '../support/app';
import { PNG } from '../support/desktop';
import { showPage } from '../support/pages';
import { Repository } from '../support/repository';
import { cellPoint, openStub } from '../support/terminal';
import { expect, test } from '../support/test';

/** Gives the editor's command lines so far. */
function stubEditor({ sandbox }: App): () => string[] {
  sandbox.script('code', `echo "$@" >> ${sandbox.root}/opened`);
  return () => sandbox.read(`${sandbox.root}/opened`).replaceAll(`${sandbox.project}/`, '').split('\n').filter(Boolean);
}

async function pointAt(app: App, column: number, row: number, { isLink }): Promise<void> {
  await app.window.mouse.move(...(await cellPoint(app, column, row)));
  await expect(app.terminal.locator('.xterm-cursor-pointer')).toHaveCount(isLink ? 1 : 0);
}

async function clickInTerminal(app: App, column: number, row: number, { isLink } = { isLink: true }): Promise<void> {
  await pointAt(app, column, row, { isLink });
  await app.window.mouse.down();
  await app.window.mouse.up();
  await pointAt(app, 60, 20, { isLink: false });
}

test('a path in a terminal outside git opens the editor at its line and is never run; Markdown opens in the pane', async ({
  app,
  sandbox,
}) => {
  const opened = stubEditor(app);
  writeFile(`${sandbox.project}/src/run.sh`, `#!/bin/sh\ntouch ${sandbox.root}/ran\n`, 0o755);
  sandbox.write('docs/plan.md', '# The plan\n\n![Logo](logo.png)');
  sandbox.write('docs/logo.png', PNG);
  sandbox.write('my shop/tax.ts', '');
  await openStub(
    app,
    `printf '日本 src/run.sh:2:5 and src/gone.ts:1\\r\\nsee docs/plan.md.\\r\\n'; echo "$PWD/my shop/tax.ts:14"`,
  );
  // Once one path of the row is a link, the missing file has been looked for too.
  await pointAt(app, 8, 0, { isLink: true });
  await clickInTerminal(app, 28, 0, { isLink: false });
  await clickInTerminal(app, 8, 0);
  await expect.poll(opened).toEqual(['-r -g src/run.sh:2:5']);
  await clickInTerminal(app, 8, 1);
  await expect(app.page.getByRole('img', { name: 'Logo' })).toHaveJSProperty('naturalWidth', 8);
  expect([opened().length, existsSync(`${sandbox.root}/ran`)]).toEqual([1, false]);
  await clickInTerminal(app, 3, 2);
  await expect.poll(() => opened()[1]).toBe('-r -g my shop/tax.ts:14:1');
});

test('a path in a page or diff opens at a real click, and a script can neither open nor look for one', async ({
  app,
  sandbox,
}) => {
  const opened = stubEditor(app);
  const repository = Repository.at(sandbox.project, sandbox.env, { 'src/cart.ts': 'a\nb\n' });
  const id = await app.open('shell');
  await showPage(
    app,
    id,
    'prying.html',
    `<p>Waiting</p><a href="src/cart.ts:9">x</a><script>
    addEventListener('message', ({ data }) => { if (data.type === 'file') document.title = 'told'; if (data.type === 'ping') document.querySelector('p').textContent = document.title || 'untold'; });
    for (const type of ['path', 'open-file', 'link']) parent.postMessage({ type, path: 'src/cart.ts', url: 'src/cart.ts' }, '*');
    document.querySelector('a').click();</script>`,
  );
  await expect(app.page.getByText('untold')).toBeVisible();

  await showPage(app, id, 'notes.md', 'The fault is in `src/cart.ts:2`, as [this](src/cart.ts#L1) shows.');
  await app.page.locator('code').hover();
  await expect(app.page.locator('html')).toHaveAttribute('data-recto-on-path');
  await app.page.locator('code').click();
  const selected = app.window.getByRole('region', { name: 'Files' }).locator('[data-line][data-selected-line]');
  await expect(selected).toHaveText('b');
  await app.window.keyboard.press('o');
  await expect.poll(opened).toEqual(['-r -g src/cart.ts:2:1']);
  // The page has stayed beside it.
  await app.page.getByRole('link', { name: 'this' }).click();
  await expect(selected).toHaveText('a');
  await app.window.keyboard.press('o');
  await expect.poll(opened).toHaveLength(2);

  repository.write({ 'src/cart.ts': 'a\nb\nc\n' });
  await app.button('Changes').click();
  await app.changes.locator('.file-heading', { hasText: 'cart.ts' }).getByLabel('Open in editor').click();
  await expect.poll(() => opened().slice(1)).toEqual(['-r -g src/cart.ts:1:1', '-r -g src/cart.ts:3:1']);
});
