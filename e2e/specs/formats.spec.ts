import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameLocator, Page } from '@playwright/test';
import { answersOnceThereAre, choose, fixture, showPage } from '../support/pages';
import { expect, test } from '../support/test';

const JSDELIVR = 'https://cdn.jsdelivr.net/npm';

async function expectDashboard(page: FrameLocator | Page): Promise<void> {
  await expect(page.locator('h1')).toHaveCSS('color', 'rgb(180, 83, 9)');
  await expect(page.locator('#heat circle')).toHaveCount(4);
  await expect(page.locator('.mermaid .node rect').first()).toHaveCSS('fill', 'rgb(205, 228, 152)');
  await expect(page.locator('.hljs-keyword')).toHaveCSS('color', 'rgb(255, 123, 114)');
  await expect(page.locator('.katex mfrac')).toHaveCount(1);
  const body = page.locator('body');
  expect(await body.evaluate('Chart.getChart("sold").getDatasetMeta(0).data.map((bar) => bar.height > 0)')).toEqual([
    true,
    true,
    true,
  ]);
  expect(await body.evaluate(async () => (await document.fonts.load('1em KaTeX_Main')).length)).toBe(1);
}

test('libraries that a page asks a CDN for come from the app, in the pane and in a saved file', async ({
  app,
  sandbox,
}) => {
  const id = await app.open('shell');
  await showPage(app, id, 'dashboard.html', fixture('dashboard.html'));
  await expectDashboard(app.page);
  await expect(app.pane.getByRole('note')).toHaveCount(0);
  const saved = join(sandbox.project, 'saved.html');
  await app.electron.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, saved);
  await choose(app, 'Save as one file');
  await expect.poll(() => existsSync(saved)).toBe(true);

  await showPage(
    app,
    id,
    'others.html',
    `<script src="${JSDELIVR}/@tailwindcss/browser@4"></script><style type="text/tailwindcss">@import "tailwindcss";</style>
    <output class="p-4"></output><script type=module>
      import Chart, { registerables } from 'https://esm.sh/chart.js/auto';
      import katex from '${JSDELIVR}/katex/dist/katex.mjs';
      import hljs from 'https://esm.run/highlight.js';
      const onload = () => document.querySelector('output').append([Chart.getChart, registerables.at, katex.render, hljs.highlight, d3.select].map((each) => typeof each));
      document.head.append(Object.assign(document.createElement('script'), { src: 'https://d3js.org/d3.v7.min.js', onload }));
    </script>`,
  );
  await expect(app.page.locator('output')).toHaveText(Array(5).fill('function').join());
  await expect(app.page.locator('output')).toHaveCSS('padding', '16px');
  await expect(app.pane.getByRole('note')).toHaveCount(0);
  const quiet = { warnings: [], scriptErrors: [] };
  expect(JSON.parse(await app.recto('pages', id, '--json'))).toMatchObject([quiet, quiet]);

  const opening = app.electron.waitForEvent('window');
  await app.electron.evaluate(({ BrowserWindow }, path) => new BrowserWindow().loadFile(path), saved);
  await expectDashboard(await opening);
});

test('a whole document looks and behaves as in a browser, and the user is told what did not load', async ({ app }) => {
  await app.window.evaluate("window.recto.request('settings.change', { appearance: 'dark' })");
  await expect
    .poll(() => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBackgroundColor()))
    .toBe('#121316');
  const id = await app.open('shell');
  await showPage(
    app,
    id,
    'whole.html',
    `<!doctype html><html lang=fr><head><style>body { margin: 0; background: #fff }</style></head><body class=own>
    <h1>Big</h1><img src="gone.png"><output></output><dialog open><form method=dialog><button>Close</button></form></dialog>
    <script type=module>import x from 'https://example.com/x.js'</script>
    <script type=module>
      localStorage.setItem('n', 1); localStorage.m = 2; localStorage.gone = 3; delete localStorage.gone;
      document.cookie = 'a=1; path=/'; document.cookie = 'b=2'; document.cookie = 'a=; max-age=0';
      history.pushState({ step: 2 }, '', '/next?a=1#two');
      const opening = indexedDB.open('notes');
      opening.onupgradeneeded = () => opening.result.createObjectStore('all').put('kept', 'key');
      await new Promise((done) => { opening.onsuccess = done });
      const reading = opening.result.transaction('all').objectStore('all').get('key');
      await new Promise((done) => { reading.onsuccess = done });
      const refused = await Promise.allSettled([caches.open('a'), navigator.serviceWorker.register('a.js')]);
      document.querySelector('output').textContent = JSON.stringify([
        { ...localStorage }, localStorage.length, sessionStorage.getItem('n'), document.cookie, history.state, location.hash,
        reading.result, refused.map(({ status }) => status), confirm('?'), await (await fetch('data:,own')).text(),
      ]);
      alert('Saved <b>');
    </script></body></html>`,
  );
  expect(JSON.parse((await app.page.locator('output:not(:empty)').textContent()) ?? '')).toEqual([
    { n: '1', m: '2' },
    2,
    null,
    'b=2',
    { step: 2 },
    '#two',
    'kept',
    ['rejected', 'rejected'],
    false,
    'own',
  ]);
  await expect(app.page.getByRole('alert')).toHaveText('Saved <b>');
  await expect(app.page.locator('[lang=fr] > .own')).toHaveCSS('padding', '0px');
  await expect(app.page.locator('h1')).toHaveCSS('font-size', '32px');
  await expect(app.page.locator('h1')).toHaveCSS('color', 'rgb(0, 0, 0)');
  await expect(app.page.locator('h1')).toHaveCSS('box-sizing', 'content-box');
  const note = app.pane.getByRole('note', { name: 'Not loaded' });
  await expect
    .poll(async () => (await note.getByRole('listitem').allTextContents()).sort())
    .toEqual(['gone.png', 'https://example.com/x.js']);
  await app.page.getByRole('button', { name: 'Close' }).click();
  await expect(app.page.locator('dialog')).toBeHidden();

  await showPage(
    app,
    id,
    'next.html',
    '<p></p><script>document.querySelector("p").append(localStorage.length, " kept", document.cookie)</script>',
  );
  await expect(app.page.locator('p')).toHaveText('0 kept');
  await expect(note).toHaveCount(0);
});

test('a table sorts with its comments and fields, a diagram can be read and zoomed, and math is quoted once', async ({
  app,
}) => {
  const id = await app.open('shell');
  await showPage(app, id, 'migration.md', fixture('migration.md'));
  const labelSize = () =>
    app.page
      .locator('.mermaid svg text')
      .evaluateAll((labels: SVGTextElement[]) =>
        Math.min(
          ...labels.map(
            (label) => Number.parseFloat(getComputedStyle(label).fontSize) * (label.getScreenCTM()?.a ?? 0),
          ),
        ),
      );
  await expect(app.page.locator('.mermaid svg')).toContainText('Import');
  expect(await labelSize()).toBeCloseTo(10, 1);
  await app.page.getByRole('button', { name: 'Zoom in' }).click();
  expect(await labelSize()).toBeCloseTo(12.5, 1);

  const comment = async (text: string): Promise<void> => {
    await app.pane.getByRole('textbox', { name: 'Comment' }).fill(text);
    await app.button('Pin comment').click();
  };
  const commentOnSelection = async (text: string): Promise<void> => {
    await app.window.keyboard.press('Shift');
    await app.page.getByRole('button', { name: 'Comment', exact: true }).click();
    await comment(text);
  };
  const marked = () =>
    app.page.locator('body').evaluate(() =>
      [...(CSS.highlights.get('recto-comment') ?? [])].map(({ startContainer }) => {
        return startContainer.parentElement?.closest('tr')?.cells[0]?.textContent ?? 'prose';
      }),
    );
  const stores = app.page.locator('td:first-child');
  const heading = app.page.getByRole('columnheader', { name: 'p99' });
  await app.page.getByLabel('Redis note').fill('mine');
  await heading.click();
  await expect(stores).toHaveText(['Memory', 'Redis', 'Disk']);
  // Every row has this word, so only the selector can tell which was meant.
  await app.page.getByText('Ready').first().selectText();
  await commentOnSelection('Is it?');
  await app.page.getByText('The copy is cached').selectText();
  await commentOnSelection('Why?');
  await heading.press('Enter');
  await expect(stores).toHaveText(['Disk', 'Redis', 'Memory']);
  await expect.poll(marked).toEqual(['Memory', 'prose']);
  await expect(app.pane).toContainText('draft kept');
  await app.window.reload();
  await expect(stores).toHaveText(['Redis', 'Disk', 'Memory']);
  await expect.poll(marked).toEqual(['Memory', 'prose']);
  await heading.click();
  await app.button('Send to agent').click();
  expect(await answersOnceThereAre(1, app, id)).toMatchObject([
    {
      fields: { redis: 'mine', disk: '', memory: '' },
      comments: [
        { quote: 'Ready', selector: 'body > table > tbody > tr:nth-of-type(3) > td:nth-of-type(3)' },
        { quote: expect.stringMatching(/grows as\s+n\s*log\s*n\s+and comes to \$5/) },
      ],
    },
  ]);

  await showPage(app, id, 'sales.csv', 'Loaf;Price\r\nRye;10,5\r\nOat;9,75\r\n');
  await app.page.getByRole('columnheader', { name: 'Price' }).click();
  await expect(stores).toHaveText(['Oat', 'Rye']);
});

test('the pane and the reply say that a file is not UTF-8', async ({ app }) => {
  const { stderr } = await app.webpane(await app.open('shell'), ['-'], Buffer.from('# Café', 'latin1'));
  expect(stderr).toContain('is not UTF-8');
  await expect(app.pane.getByRole('note')).toContainText('is not UTF-8');
});
