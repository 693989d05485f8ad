import { expect, test } from 'vitest';
import { markdownHtml, pathFrom } from './markdown-html';

test('tags stay text, and no address is where the browser would load or follow it', () => {
  const html = markdownHtml('<script>x</script>\n\n![a"b](https://example.invalid/a.png) [c](<b.md" onclick="x>)');
  expect(html).toContain('&lt;script&gt;');
  expect(html).toContain('<img data-address="https://example.invalid/a.png" alt="a&quot;b">');
  expect(html).not.toMatch(/ src=|href="[^#]| onclick=/);
});

test('a block knows its line, also after front matter', () => {
  expect(markdownHtml('---\ntitle: a\n---\n\n# One')).toContain('<h1 data-source-line="5">');
});

test('an address is from the file’s folder, and never leaves the checkout', () => {
  const paths = ['b.md', '../b.md', '/src/./b.md', '../../b.md'].map((address) => pathFrom('docs/a.md', address));
  expect(paths).toEqual(['docs/b.md', 'b.md', 'src/b.md', undefined]);
});
