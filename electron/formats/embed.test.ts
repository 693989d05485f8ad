import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { embedFiles } from './embed';
import { decodePage } from './page-text';

const root = mkdtempSync(join(tmpdir(), 'embed'));
const site = join(root, 'site');
mkdirSync(join(site, 'css'), { recursive: true });
const files = {
  'site/a b.png': 'PNG',
  'site/a.png': 'PNG',
  'site/.env': 'KEY',
  'out.png': 'OUT',
  'site/big.png': 'x'.repeat(9 << 20),
};
for (const [name, content] of Object.entries(files)) writeFileSync(join(root, name), content);
writeFileSync(join(site, 'css/a.css'), '@import "a.css"; p { background: url(../a.png) }');
symlinkSync(join(root, 'out.png'), join(site, 'link.png'));
symlinkSync(root, join(site, 'up'));

const IMAGE = 'data:image/png;base64,UE5H';
const embed = async (text: string, format: 'html' | 'markdown' = 'html') =>
  String(await embedFiles(Buffer.from(text), format, join(site, 'page')));

test('files under the page’s folder are embedded, and the rest of the page is untouched', async () => {
  expect(await embed("<P CLASS=x><IMG SRC='a%20b.png?v=2' srcset='a.png 1x, no.png 2x'>")).toBe(
    `<P CLASS=x><IMG src="${IMAGE}" srcset="${IMAGE} 1x, no.png 2x">`,
  );
  const css = /base64,([^"]+)/.exec(await embed('<link rel=stylesheet href=css/a.css>'))?.[1] ?? '';
  expect(Buffer.from(css, 'base64').toString()).toBe(`@import "a.css"; p { background:  url(${IMAGE}) }`);
});

test('in Markdown, images are embedded but code is left as written', async () => {
  const code = '`![x](a.png)`\n\n```\n<img src=a.png>\n```\n';
  expect(await embed(`![x](a.png "t") ![y](<a b.png>) [link](a.png)\n\n[ref]: a.png\n${code}`, 'markdown')).toBe(
    `![x](${IMAGE} "t") ![y](${IMAGE}) [link](a.png)\n\n[ref]: ${IMAGE}\n${code}`,
  );
});

test('in Markdown, a tag that a sentence names hides no image after it', async () => {
  expect(await embed('Set the <title>. <img src=a.png>', 'markdown')).toBe(`Set the <title>. <img src="${IMAGE}">`);
});

test('a page in a legacy charset reads the same once files are embedded in it', async () => {
  const page = Buffer.from('<meta charset="iso-8859-1">Café <img src=a.png>', 'latin1');
  expect(decodePage(await embedFiles(page, 'html', join(site, 'page')), 'html')).toBe(
    `<meta charset="iso-8859-1">Café <img src="${IMAGE}">`,
  );
});

test('nothing outside the folder, behind a link, or of another kind is read', async () => {
  const page = ['../out.png', join(root, 'out.png'), 'link.png', 'up/out.png', '.env']
    .map((path) => `<img src="${path}">`)
    .join('');
  expect(await embed(page)).toBe(page);
});

test('the page limit includes its images', async () => {
  await expect(embed('<img src=big.png><img src=big.png>')).rejects.toThrow('over the limit of 16 MiB');
});

test('the page limit includes what stylesheets grow to as they import each other', async () => {
  for (let at = 0; at < 80; at++) writeFileSync(join(site, `css/${at}.css`), `@import "${at + 1}.css";`);
  await expect(embed('<link rel=stylesheet href=css/0.css>')).rejects.toThrow('over the limit of 16 MiB');
});

test('an image is found beside endless backticks, open addresses or nesting', async () => {
  for (const unit of ['`', '![](<']) {
    const page = await embed(`a ${unit.repeat(600_000 / unit.length)}\n\n![x](a.png)`, 'markdown');
    expect(page.split('\n').at(-1)).toBe(`![x](${IMAGE})`);
  }
  expect(await embed(`<img src=a.png>${'<div>'.repeat(200_000)}`)).toContain(IMAGE);
});
