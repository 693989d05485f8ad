import { expect, test } from 'vitest';
import { detectFormat } from './formats';
import { encodePage } from './page-text';
import { renderPage } from './render';
import { visibleText } from './visible-text';

const render = (content: string | Buffer, name = '') =>
  renderPage(Buffer.from(content), detectFormat(Buffer.from(content), name));
const utf16be = (text: string): Buffer => Buffer.from(text, 'utf16le').swap16();

const SAMPLES = {
  md: '---\ntitle: Café\n---\n# Menü\n\n- [ ] rye\n\n```js\nlet a = 1;\n```\n<form><input name=a></form>\n',
  html: '<h1>Café</h1>\n<form><textarea name=a>x\ny</textarea></form>\n',
  diff: 'diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-café\n+thé\n',
};

test.each(Object.entries(SAMPLES))('a .%s page reads the same however it was saved and named', async (ending, text) => {
  const clean = await render(text, `page.${ending}`);
  const crlf = text.replaceAll('\n', '\r\n');
  const saved = [`\ufeff${text}`, crlf, Buffer.from(`\ufeff${crlf}`, 'utf16le'), utf16be(`\ufeff${text}`)];
  for (const content of saved) {
    for (const name of [`page.${ending}`, `МОЙ 计划.${ending.toUpperCase()}`, 'page', 'plan v1.2']) {
      expect(await render(content, name), name).toEqual(clean);
    }
  }
});

test('HTML and SVG are read in the charset that they declare, unless a BOM says otherwise', async () => {
  const page = (opening: string, body: number[]) => Buffer.concat([Buffer.from(opening), Buffer.from(body)]);
  expect((await render(page('<meta charset="shift_jis"><h1>', [0x93, 0xfa, 0x96, 0x7b]))).title).toBe('日本');
  const pragma = '<meta http-equiv="Content-Type" content="text/html; charset=windows-1251"><h1>';
  expect((await render(page(pragma, [0xc4, 0xe0]))).title).toBe('Да');
  const drawing = '<?xml version="1.0" encoding="ISO-8859-1"?><svg><text>Caf';
  expect((await render(page(drawing, [0xe9]))).html).toContain('<text>Café');
  expect((await render('\ufeff<meta charset="iso-8859-1"><h1>Café')).title).toBe('Café');
});

test.each(['md', 'diff', 'txt'])('a .%s page that mentions a charset does not declare it', async (ending) => {
  expect((await render('Use `<meta charset="shift_jis">`\n\nCafé 計画', `a.${ending}`)).html).toContain('Café 計画');
});

test.each(['md', 'html', 'diff', 'txt', 'svg'])('in a .%s page, a bad byte costs one character', async (ending) => {
  const bytes = Buffer.concat([Buffer.from('Café 計画 a'), Buffer.from([0xff]), Buffer.from('b 計画')]);
  expect(await render(bytes, `a.${ending}`)).toMatchObject({
    html: expect.stringContaining('Café 計画 a\ufffdb 計画'),
    warnings: [expect.stringContaining('is not UTF-8')],
  });
});

test('a page that came as a string is read back as it was, whatever it declares', async () => {
  for (const charset of ['iso-8859-1', 'shift_jis', 'iso-2022-kr', 'utf-16', 'nonsense']) {
    expect((await render(encodePage(`<meta charset="${charset}"><h1>Café 計画`, 'html'))).title).toBe('Café 計画');
  }
  expect(String(encodePage(SAMPLES.html, 'html'))).toBe(SAMPLES.html);
});

test('front matter gives the title, but a page that opens with a rule keeps its text', async () => {
  expect(await render(SAMPLES.md)).toMatchObject({ title: 'Café', hasForm: true, hasScripts: false });
  expect((await render('---\nJust words\n\n---\nMore')).html).toContain('Just words');
});

test('what is neither text nor an image is refused by name', () => {
  expect(() => detectFormat(Buffer.from([0x7f, 0x45, 0, 0, 1, 2, 0, 0]), 'a.out')).toThrow('a.out is not text');
  expect(() => detectFormat(Buffer.from('words'), 'a.png')).toThrow('a.png is not text, or a PNG');
});

test('scripts are told from data and from code on show', async () => {
  const scripted = [
    '<script>1</script>',
    '<p onclick=a()>',
    '<svg><script>1</script></svg>',
    '<template><script type=module></script>',
  ];
  for (const html of scripted) expect((await render(html, 'a.html')).hasScripts, html).toBe(true);
  expect((await render('<script type="application/json">{}</script>', 'a.html')).hasScripts).toBe(false);
  expect(await render('```html\n<script>fetch(1)</script>\n```', 'a.md')).toMatchObject({
    hasScripts: false,
    warnings: [],
  });
});

test('the author is warned of what will not work', async () => {
  const { warnings } = await render(`<style>@import "https://fonts.example.com/a"; p { background: url(bg.png) }</style>
    <a href="https://example.com">fine</a><img src="data:image/png;base64,AA=="><input><script>fetch('/x')</script>
    <script>document.open(); document.createElement('iframe')</script>`);
  expect(warnings).toEqual(
    [
      'fonts.example.com/a will not load',
      'bg.png will not load',
      'has no name',
      'uses the network',
      'document.open()',
      'makes a frame',
    ].map((part) => expect.stringContaining(part)),
  );
});

const long = (unit: string) => unit.repeat(600_000 / unit.length);

// Each of these takes minutes if any pattern goes back over what it has read.
test.each([
  ['html', 'spaces in a stylesheet', `<style>${long(' ')}url(${long(' ')}a b</style>`],
  ['html', 'open addresses in a stylesheet', `<style>${long('url(')}</style>`],
  ['html', 'spaces in a srcset', `<img srcset="${long(' ')}data:,">`],
  ['md', 'a line of code', `\`\`\`js\n${'a'.repeat(250_000)}\n\`\`\``],
  ['md', 'accents in a heading', `# a${long('\u0301\u0316')}`],
  ['diff', 'blank lines', long('\n')],
  ['diff', 'digits in a range', `@@ -${long('1')}`],
  ['diff', 'names', `diff --git${long(' b/')}\u2028`],
])('a .%s page with no end of %s is read to its end', async (ending, _what, text) => {
  const { html, warnings } = await render(`${text}\n\nThe end`, `a.${ending}`);
  expect([visibleText(html).slice(-7), warnings]).toEqual(['The end', []]);
});

test.each(['constructor', '__proto__', 'toString'])('%s is no language, ending or tag of note', async (name) => {
  expect((await render(`\`\`\`${name}\nlet a\n\`\`\``, 'a.md')).html).toBe('<pre><code>let a\n</code></pre>\n');
  expect((await render(SAMPLES.diff.replaceAll('.js', `.${name}`), 'a.diff')).html).toContain('>thé<');
  expect((await render(`<${name} src=a.png>`, 'a.html')).warnings).toEqual([]);
});

test('no-break spaces after Markdown markers, and colour codes, read as clean text', async () => {
  expect(await render('#\u00a0Rye\n\n-\u00a0\x1b[32mflour\x1b[0m')).toEqual(await render('# Rye\n\n- flour'));
  expect(await render(SAMPLES.diff.replace(/^.+$/gm, '\x1b[1m$&\x1b[m'))).toEqual(await render(SAMPLES.diff));
});
