import { expect, test } from 'vitest';
import { renderMarkdown } from '../../electron/formats/markdown';

// Each of these would time out if a rule went back over what it has read.
test.each([
  '$a ',
  '$$a\n',
  '<b> ',
  '<div> a\n\n',
  '<!-- a\n\n',
  '<a-b>\n\n',
  '<pre x>\n\n',
  '[^a]: b\n',
  'www.',
  '> [!TIP]\n',
])('a page with no end of %j is read to its end', async (unit) => {
  expect((await renderMarkdown(`${unit.repeat(600_000 / unit.length)}\n\nThe end`)).html).toContain('The end');
});
