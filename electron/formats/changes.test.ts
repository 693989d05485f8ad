import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markChanges } from './changes';
import { followComments } from './changes-follow';
import { elementsOf, parseHtml, textOf } from './html-tree';
import { renderText } from './render';

const html = async (markdown: string) => (await renderText(markdown, 'markdown')).html;

/** The marked body, with [-removed-] and {+added+} for the marks. */
function marked(earlier: string, later: string) {
  const { html: result, changes } = markChanges(earlier, later);
  const text = result
    .replace(/^.*<body[^>]*>|<\/body>.*$/gs, '')
    .replace(/<del data-recto[^>]*>(.*?)<\/del>/gs, '[-$1-]')
    .replace(/<ins data-recto[^>]*>(.*?)<\/ins>/gs, '{+$1+}')
    .replace(/ data-recto-block="\w+"/g, '');
  return [text, changes];
}

test.for([
  [
    '<p>We keep them in Redis, for now.',
    '<p>We keep them in Postgres, for now.',
    '<p>We keep them in [-Redis-]{+Postgres+}, for now.</p>',
    1,
  ],
  [
    '<p>Try five codes a day here',
    '<p>Try fifty more words a day here',
    '<p>Try [-five codes-]{+fifty more words+} a day here</p>',
    1,
  ],
  ['<p>One <b>two</b>\n three', '<p>One two three', '<p>One two three', 0],
  ['<p>A<p>B<p>C', '<p>A<p>C<p>D', '<p>A</p>[-B-]<p>C</p><p>{+D+}</p>', 2],
  ['<ul><li>a<li>b<li>c</ul><p>z', '<ul><li>a</ul><p>z', '<ul><li>a</li>[-b-][-c-]</ul><p>z</p>', 1],
  ['<p>面包很好', '<p>面包不好', '<p>面包[-很-]{+不+}好</p>', 1],
  ['<p>a &lt;b&gt; c', '<p>a c', '<p>a [-&lt;b&gt; -]c</p>', 1],
  ['<p><img src="a" alt="Map">', '<p><img src="b" alt="Map">', '<p>[-Map-]{+<img src="b" alt="Map">+}</p>', 1],
  ['<p>a<script>one()</script>', '<p>a<script>two()</script>', '<p>a<script>two()</script>', 0],
  [
    '<table><tr><td>Rye<td>2 ms<tr><td>Oat<td>9 ms</table>',
    '<table><tr><td>Rye<td>3 ms</table>',
    '<table><tbody><tr><td>Rye</td><td>[-2-]{+3+} ms</td></tr><tr><td colspan="99">[-Oat 9 ms-]</td></tr></tbody></table>',
    2,
  ],
  [
    '<form><label><input name="a"> Why</label><button>Go on</button></form>',
    '<form><button>Go now</button></form>',
    '[-Why-][-Go on-]<form>{+<button>Go now</button>+}</form>',
    1,
  ],
])('%s to %s', ([earlier, later, text, changes]) => {
  expect(marked(earlier, later)).toEqual([text, changes]);
});

test('without its marks, a revision reads exactly as it was written', async () => {
  const line = fc.constantFrom(
    '# Rye bread',
    'Rye and oat',
    'Oat *and* spelt',
    '- rye',
    '- oat flour',
    '  - deep',
    '',
    '> oat',
    '| a | b |\n|-|-|\n| rye | oat |',
    '| spelt | oat |',
    '```\nrye  oat\n```',
    '![rye](data:,)',
    '```mermaid\ngraph TD\n```',
  );
  const page = fc.array(line, { maxLength: 12 }).map((lines) => lines.join('\n'));
  const words = (source: string) => {
    const { document } = parseHtml(source);
    for (const each of elementsOf(document)) if (each.tagName === 'del') each.childNodes = [];
    return elementsOf(document)
      .filter(({ tagName }) => tagName === 'body')
      .map(textOf)
      .join();
  };
  await fc.assert(
    fc.asyncProperty(page, page, async (earlier, later) => {
      const [before, after] = [await html(earlier), await html(later)];
      expect(words(markChanges(before, after).html)).toBe(words(after));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('a comment follows its words, and says what became of them', async () => {
  const earlier = await html(
    'Keep codes in Redis for speed.\n\nShip on Friday.\n\nSame words.\n\nMail everyone.\n\n## End\n\nSame words.',
  );
  const later = await html(
    'A new start.\n\nKeep codes in Postgres for speed.\n\nShip on Friday.\n\nSame words.\n\n## End\n\nSame words, and more.',
  );
  const on = (quote: string, place: number) => ({ quote, selector: `body > p:nth-of-type(${place})` });
  const comments = [
    on('Redis', 1),
    on('for speed', 1),
    on('Same words.', 3),
    on('Same words.', 5),
    on('everyone', 4),
    on('Drawn by a script', 9),
  ];
  expect(followComments(earlier, later, comments)).toEqual([
    { fate: 'changed', anchor: on('Keep codes in Postgres for speed.', 2) },
    { fate: 'unchanged', anchor: on('for speed', 2) },
    { fate: 'unchanged', anchor: on('Same words.', 4) },
    { fate: 'changed', anchor: on('Same words, and more.', 5) },
    { fate: 'gone', anchor: on('Same words.', 4) },
    null,
  ]);
});
