import { LIMITS } from '@shared/limits';
import { expect, test } from 'vitest';
import { isInertMarkdown, messageHtml } from './message-markdown';
import { renderText } from './render';
import { visibleText } from './visible-text';

const list = (depth: number) => Array.from({ length: depth }, (_, at) => `${'  '.repeat(at)}- item${at}\n`).join('');
const count = (html: string, part: string) => html.split(part).length - 1;

const MARKDOWN = {
  'a list': `${list(400)}${'  '.repeat(400)}- core`,
  'a list on one line': `${'1. '.repeat(5000)}core`,
  'a quotation': `${'> '.repeat(5000)}core`,
  'lists in quotations': `${'> - '.repeat(5000)}core`,
  emphasis: `${'*a **b '.repeat(5000)}core${' b** a*'.repeat(5000)}`,
  brackets: `${'['.repeat(5000)}core${']'.repeat(5000)}`,
  images: `${'!['.repeat(500)}core${'](data:,)'.repeat(500)}`,
};

test.each([52, LIMITS.markdownDepth / 2])('a list nested %i deep shows as a list', async (depth) => {
  const text = `${list(depth)}\n# After`;
  for (const html of [(await renderText(text, 'markdown')).html, messageHtml(text)]) {
    expect(count(html, '<ul>')).toBe(depth);
    expect(html).toContain(`<li>item${depth - 1}</li>`);
    expect(html).toContain('After</h1>');
  }
});

test('past the limit a list is plain text, and it carries on where it comes back', async () => {
  const { html } = await renderText(`${list(103)}${'  '.repeat(103)}<b>deep</b>\n- **back**`, 'markdown');
  expect(html).toContain('<pre><code>item100\n- item101\n  - item102\n    &lt;b&gt;deep&lt;/b&gt;\n</code></pre>');
  expect(html).toContain('<li><strong>back</strong></li>');
});

test.each(Object.entries(MARKDOWN))('%s of any depth costs no text, in a page or a message', async (_what, deep) => {
  const text = `Before\n\n${deep}\n\n# After`;
  const page = await renderText(text, 'markdown');
  expect(page).toMatchObject({ title: 'After', warnings: [] });
  for (const html of [page.html, messageHtml(text)]) expect(html).toMatch(/Before.*core.*After<\/h1>/s);
});

test('Markdown that is too deep to check, or has a tag after such a part, is not taken for inert', () => {
  expect(isInertMarkdown(list(52))).toBe(true);
  expect(isInertMarkdown(`${list(52)}\n<script>a</script>`)).toBe(false);
  expect(isInertMarkdown(`${'> '.repeat(300)}<script>a</script>`)).toBe(false);
});

test('HTML within the limit is left as it is', async () => {
  const depth = LIMITS.htmlDepth - 10;
  const html = `<h1>${'<span>'.repeat(depth)}Deep${'</span>'.repeat(depth)}</h1>${'<p>a'.repeat(depth * 2)}<form>`;
  expect(await renderText(html, 'html')).toMatchObject({ html, title: 'Deep', hasForm: true, warnings: [] });
});

test.each([
  ['html', '', '<div>'],
  ['html', '<h1>', '<b>'],
  ['html', '', '<table><td>'],
  ['html', '', '<template>'],
  ['markdown', '', '<div>'],
  ['svg', '<svg>', '<g>'],
  ['svg', '<svg>', '<style>'],
])('in %s, what follows %s%s nested past the limit is plain text', async (format, opening, tag) => {
  const source = `<title>Before</title>${opening}${tag.repeat(30_000)}core<script>after</script>`;
  const page = await renderText(source, format);
  expect(page).toMatchObject({ hasScripts: false, warnings: [expect.stringContaining('2000 deep')] });
  expect(visibleText(page.html)).toMatch(/^Before.*core<script>after<\/script>/s);
  expect(visibleText(source)).toMatch(/^Before.*core<script>after/s);
});
