import { expect, test } from 'vitest';
import { markdownLine } from './as-markdown';
import { isInertMarkdown } from './message-markdown';
import { renderText } from './render';
import { visibleText } from './visible-text';

const render = (text: string) => renderText(text, 'markdown');
const htmlOf = async (text: string): Promise<string> => (await render(text)).html;
const textOf = async (text: string): Promise<string> => visibleText(await htmlOf(text));

const NAMED_TAGS = [
  'Set the <title> from the route.',
  'Put the <script> last.',
  'Returns Promise<void>, List<Row>, Map<K, List<Object>> or Array<B>.',
  'Run deploy <branch>, then cp <source> <dest> and cat <input> <file-name>.',
  'Each <li> in a <select>, <table>, <form>, <textarea>, <svg> or <details> ends at </div>.',
  'It gives <title>Home</title> and runs <script>alert(1)</script> too.',
  'Add <meta charset="utf-8"> and <script src="app.js"></script> after <!DOCTYPE html> or <?php x ?>.',
  'Wrap it in <thinking>these</thinking>.',
  'True if a <b and c> d.',
  '<title> comes from the route.',
  '<script> tags load late.',
  '<style>',
  '<div> is a box.',
  '<link> goes in the head.',
  '<branch>',
  '<!-- opens a comment.',
  '<?php opens a script.',
];

test.each(NAMED_TAGS)('%s reads as written, and so does all after it', async (sentence) => {
  const after = '\n\n# After\n\n```html\n<script>a</script><style></style>\n```';
  for (const marker of ['', '- ', '> ']) {
    const page = await render(`${marker}${sentence}\n${marker}*More*${after}`);
    expect(visibleText(page.html)).toBe(`${sentence}\nMore\nAfter\n<script>a</script><style></style>`);
    expect(page).toMatchObject({ title: 'After', hasScripts: false, hasForm: false, warnings: [] });
  }
});

test.each([
  'Press <kbd>Esc</kbd>, H<sub>2</sub>O<br>and <a href="#a">on</a> <img src="data:," alt="a">',
  'Pick <select name="a"><option>One<option>Two</select> or <input name="b">, <textarea name="c">x</textarea>',
  'A dot <svg width="9"><title>Dot</title><circle r="4"/></svg> and <my-part>this</my-part> <!-- unseen -->',
  '<canvas id="c"></canvas><script>draw()</script>',
  '<script>\nif (a <b) draw("<branch>");\n\ndone();\n</script>',
  '<style>\np { color: red }\n\n</style>',
  '<form>\n<p>One\n<label>Why <input name="a"></label>\n<button>Go</button>',
  '<table><tr><td>a<td>b</table>',
])('HTML that is meant is kept: %s', async (html) => {
  expect(await htmlOf(html)).toContain(html);
});

test('a tag that is named inside HTML is text, and takes no end tag from the element around it', async () => {
  const html = await htmlOf(
    '<details><summary>Fix List<Row> and the <title></summary>\n\nA <details> folds.\n\n</details>\n\n<label>deploy <branch></label>',
  );
  expect(visibleText(html)).toBe('Fix List<Row> and the <title>\nA <details> folds.\ndeploy <branch>');
  expect(html).toMatch(/^<details><summary>.*<\/details>/s);
});

test.each(['Note', 'Tip', 'Important', 'Warning', 'Caution'])('a %s alert is a labelled callout', async (kind) => {
  const alert = `> [!${kind.toUpperCase()}]\n> Back up first.`;
  for (const text of [alert, `- Step\n\n${alert.replace(/^/gm, '  ')}`]) {
    expect(await htmlOf(text)).toContain(`markdown-alert-${kind.toLowerCase()}`);
    expect(await textOf(text)).toContain(`${kind}\nBack up first.`);
  }
});

test('a footnote is a link to the end of the page, where every note is, referred to or not', async () => {
  const html = await htmlOf('Cached.[^a] ^[a-z]+\n\n[^a]: For one hour.\n[^a]: Or two.\n[^b]: Spare.\n\nEnd');
  expect(html).toMatch(/href="#footnote1".*End.*id="footnote1"[^>]*><p>For one hour/s);
  expect(visibleText(html)).toMatch(/^Cached.\n?\[1\]\s\^\[a-z\]\+\nEnd\nFor one hour.*Or two.*Spare/s);
  expect(await textOf('[^a]: Alone.')).toContain('Alone.');
});

test.each([
  ['$r^2$', false],
  ['($`r^2`$)', false],
  ['| a |\n|---|\n| $r^2$ |', false],
  ['So $$r^2$$ it is', true],
  ['$$r^2$$ it is', true],
  ['So:\n$$\nr^2\n$$', true],
  ['- $$ r^2 $$', true],
  ['```math\nr^2\n```', true],
])('%j is typeset, with MathML', async (text, isDisplay) => {
  const page = await render(text);
  expect(page.html).toMatch(/katex\.css.*<math.*<msup><mi>r<\/mi><mn>2<\/mn>/s);
  expect(page.html.includes('display="block"')).toBe(isDisplay);
  expect(page).toMatchObject({ hasScripts: false, warnings: [] });
});

test.each(['$5 or $10', '$5-$10 or 20 $', '$HOME/$USER and $a$b', '$(pwd)/$(date)', '$$ is the pid', 'US$5/US$'])(
  '%s stays text',
  async (text) => {
    expect(await htmlOf(`${text}\n\n# After`)).toBe(`<p>${text}</p>\n<h1 id="after">After</h1>\n`);
  },
);

test('a wrong formula keeps its source, a percentage its end, and a heading its title', async () => {
  expect(await render('$\\nope{<b>}$')).toMatchObject({
    html: expect.stringContaining('<code>\\nope{&lt;b&gt;}</code>'),
    warnings: [expect.stringContaining('Undefined control sequence: \\nope')],
  });
  expect(await htmlOf('$5% + q$')).toContain('<mi>q</mi>');
  expect((await render('# Why $n$ grows')).title).toBe('Why n grows');
  expect(await textOf(markdownLine('$a$ <b> [^c]'))).toBe('$a$ <b> [^c]');
});

test('a www. address is a link, and a file name is not', async () => {
  expect(await htmlOf('See (www.example.com/a_b?c=1), setup.py, README.md and www.')).toBe(
    '<p>See (<a href="https://www.example.com/a_b?c=1">www.example.com/a_b?c=1</a>), setup.py, README.md and www.</p>\n',
  );
});

test('a row with more cells than its header keeps them, and front matter is shown', async () => {
  expect(await htmlOf('> | a | b |\n> |---|---|\n> | x | `string | null` or a\\|b |')).toContain(
    '<td><code>string | null</code> or a|b</td>',
  );
  const page = await render('---\ntitle: Plan\nowner: <Ann>\ntags:\n  - rye\n---\nText');
  expect([page.title, visibleText(page.html)]).toEqual(['Plan', 'owner\n<Ann>\ntags\n- rye\nText']);
});

test('a tag that only a page would show, in a note or an extra cell, is not taken for inert', () => {
  const tag = '<img src=x onerror=a()>';
  for (const text of [`---\na: b\n\n[^a]: ${tag}\n---`, `| a |\n|---|\n| b | ${tag} |`, `\`a\n$$b$$\n${tag}\``])
    expect(isInertMarkdown(text), text).toBe(false);
  expect(isInertMarkdown('- [x] Done[^a] in $n$\n\n[^a]: At last')).toBe(true);
});

test('headings that read alike get the ids that GitHub gives them', async () => {
  expect((await htmlOf('# Step\n# Step')).match(/id="[^"]*"/g)).toEqual(['id="step"', 'id="step-1"']);
});
