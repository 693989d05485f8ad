import { expect, test } from 'vitest';
import { longDiff, longMarkdown } from '../../e2e/support/workloads';
import { attribute, elementsOf, parseHtml, textOf } from './html-tree';
import { renderText } from './render';

const LONG = longMarkdown(200_000);
const elementsIn = (html: string) => elementsOf(parseHtml(html).document);
const isPart = (element) => attribute(element, 'class') === 'recto-part';

test.each([
  ['markdown', LONG, longMarkdown(20_000)],
  ['diff', longDiff(4000), longDiff(400)],
  ['text', 'rye\n'.repeat(3000), 'rye\n'.repeat(300)],
] as const)('%s is cut into parts only when it is long', async (format, long, short) => {
  expect(elementsIn((await renderText(long, format)).html).filter(isPart).length).toBeGreaterThan(10);
  expect((await renderText(short, format)).html).not.toContain('recto-part');
});

test('long text keeps every line', async () => {
  const text = Array.from({ length: 3000 }, (_, at) => (at % 7 ? `<line> ${at}` : ''))
    .join('\n')
    .trim();
  expect(textOf(elementsIn((await renderText(text, 'text')).html)[0])).toBe(text);
});

test('a form that is open over many parts keeps its fields, and a link finds its definition at the far end', async () => {
  const page = await renderText(
    `[rota]\n\n<form>\n\n${LONG}\nWhy <input name="why">\n\n</form>\n\n[rota]: https://example.com/r`,
    'markdown',
  );
  const form = elementsIn(page.html).find(({ tagName }) => tagName === 'form');
  expect(elementsOf(form).filter(({ tagName }) => tagName === 'input')).toHaveLength(1);
  expect(page.html).toContain('<a href="https://example.com/r">rota</a>');
});

test.each([
  ['Press <button onclick="go()">this</button>', { hasScripts: true }],
  ['> ```mermaid\n> graph TD\n> ```', { hasDiagram: true }],
  ['- ![](oven.png)', { warnings: [expect.stringContaining('oven.png')] }],
  [
    '<script src="https://d3js.org/d3.v7.min.js"></script>',
    { html: expect.stringMatching(/Day 99<.*src="\/recto\//s) },
  ],
])('what stands deep in a long page is found: %s', async (markup, found) => {
  expect(await renderText(`${LONG}\n${markup}\n\n${LONG}`, 'markdown')).toMatchObject(found);
});
