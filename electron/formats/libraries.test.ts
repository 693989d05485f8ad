import { libraryAt } from '@shared/page-libraries';
import { expect, test } from 'vitest';
import { renderText } from './render';

const render = (html: string) => renderText(html, 'html');
const JSDELIVR = 'https://cdn.jsdelivr.net/npm';
const CDNJS = 'https://cdnjs.cloudflare.com/ajax/libs';

test.each([
  ['https://cdn.tailwindcss.com', 'tailwind-3.js'],
  ['https://cdn.tailwindcss.com/3.4.1?plugins=forms,typography', 'tailwind-3-plugins.js'],
  [`${JSDELIVR}/@tailwindcss/browser@4`, 'tailwind-4.js'],
  ['https://unpkg.com/tailwindcss@^2/dist/tailwind.min.css', 'tailwind-3.js'],
  [`${JSDELIVR}/chart.js`, 'chart.js'],
  ['//unpkg.com/chart.js@3.9.1/dist/chart.min.js', 'chart.js'],
  [`${CDNJS}/Chart.js/4.4.1/chart.umd.min.js`, 'chart.js'],
  [`${JSDELIVR}/chart.js@4/auto/+esm`, 'chart.mjs'],
  ['https://esm.sh/chart.js@4.4.0/auto', 'chart.mjs'],
  ['http://d3js.org/d3.v7.min.js', 'd3.js'],
  ['https://d3js.org/d3-scale-chromatic.v1.min.js', 'd3.js'],
  [`${JSDELIVR}/d3@7/+esm`, 'd3.mjs'],
  ['https://unpkg.com/d3?module', 'd3.mjs'],
  ['https://cdn.skypack.dev/d3@7', 'd3.mjs'],
  [`${JSDELIVR}/mermaid/dist/mermaid.min.js`, 'mermaid.js'],
  [`${JSDELIVR}/mermaid@10/dist/mermaid.esm.min.mjs`, 'mermaid.mjs'],
  [`${CDNJS}/KaTeX/0.16.9/katex.min.css`, 'katex.css'],
  [`${JSDELIVR}/katex@0.16.9/dist/contrib/auto-render.min.js`, 'katex-auto-render.js'],
  [`${CDNJS}/highlight.js/11.9.0/highlight.min.js`, 'highlight.js'],
  [`${CDNJS}/highlight.js/11.9.0/styles/github-dark.min.css`, 'highlight-styles/github-dark.css'],
  ['https://unpkg.com/@highlightjs/cdn-assets@11.9.0/es/highlight.min.js', 'highlight.mjs'],
  ['https://cdn.jsdelivr.net/gh/highlightjs/cdn-release@11/build/languages/go.min.js', 'highlight-languages/go.js'],
])('%s is served as %s', (address, file) => {
  expect(libraryAt(address)).toEqual({ file });
});

test.each([
  `${JSDELIVR}/chartjs-plugin-datalabels@2`,
  `${JSDELIVR}/d3-sankey@0.12`,
  `${JSDELIVR}/react@18/d3.js`,
  'https://d3js.org/us-10m.v1.json',
  'https://unpkg.com.example.com/d3',
  'https://example.com/unpkg.com/d3',
  'https://example.com/chart.js',
])('%s is none of ours, and is named in the reply', async (address) => {
  const html = `<script src="${address}"></script>`;
  expect(await render(html)).toMatchObject({ html, warnings: [`${address} will not load: a page has no network.`] });
});

test('tags and stylesheets get our copy, with no digest and no warning; links and words keep the address', async () => {
  const shown = `<a href="${JSDELIVR}/d3">${JSDELIVR}/d3</a>`;
  const page = await render(
    `<script defer src='${JSDELIVR}/d3' integrity="sha384-a"></script><style>@import "${CDNJS}/KaTeX/0.16.9/katex.css";</style>
<link rel=stylesheet href="${JSDELIVR}/tailwindcss@2.2.19/dist/tailwind.min.css">${shown}`,
  );
  expect(page).toMatchObject({
    html: `<script defer src="/recto/libraries/d3.js" ></script><style>@import  url("/recto/libraries/katex.css");</style>
<script src="/recto/libraries/tailwind-3.js"></script>${shown}`,
    warnings: [],
  });
});

test('imports are mapped to our copy, directly or through the page’s own map, and the rest are named', async () => {
  const imports = {
    d3: 'https://esm.sh/d3@7',
    'chart.js/': 'https://esm.sh/chart.js@4/',
    three: 'https://esm.sh/three',
  };
  const source = `<script type=importmap>${JSON.stringify({ imports })}</script><script type=module>
    import * as d3 from 'd3'; import Chart from "chart.js/auto"; await import(\`https://esm.run/katex\`);
    import x from 'https://example.com/x.js'; import './mine.js'; Array.from('words')</script>`;
  const { html, warnings } = await render(source);
  expect(html.endsWith(source)).toBe(true);
  expect(JSON.parse(/>(.*?)</.exec(html)?.[1] ?? '').imports).toEqual({
    d3: '/recto/libraries/d3.mjs',
    'chart.js/auto': '/recto/libraries/chart.mjs',
    'https://esm.run/katex': '/recto/libraries/katex.mjs',
  });
  expect(warnings.map((warning) => warning.split(' will not load')[0])).toEqual([
    'https://esm.sh/three',
    'https://example.com/x.js',
    './mine.js',
  ]);
});

test.each([
  '<script>const api = "https://example.com/a"; fetch(api)</script>',
  '<script>d3.csv(`https://example.com/a`)</script>',
  "<script>image.src = 'https://example.com/a'</script>",
  '<script>box.innerHTML = `<img src="https://example.com/a">`</script>',
  '<iframe src="https://example.com/a"></iframe>',
  '<link rel=modulepreload href="https://example.com/a">',
])('the reply names the address in %s', async (html) => {
  expect((await render(html)).warnings.join()).toContain('https://example.com/a will not load');
});

test('storage, an alert and a link in a script get no warning; a library that is too old gets one', async () => {
  const script = `localStorage.a = document.cookie; alert(1); link.href = 'https://example.com/'; tag.src = '${JSDELIVR}/d3'`;
  expect((await render(`<script>${script}</script>`)).warnings).toEqual([]);
  expect((await render('<script src="https://d3js.org/d3.v3.min.js"></script>')).warnings).toEqual([
    expect.stringContaining('D3 7 is served in place of version 3'),
  ]);
});

test.each([
  ['<!doctype html><style>p { margin: 0 }</style><p>a', true],
  ['<!-- by a model -->\n<html><body style="margin: 0">', true],
  ['<script src="https://cdn.tailwindcss.com"></script><p class=p-4>a', true],
  ['<!doctype html><title>Plain</title><p>a', false],
  ['<style>p { margin: 0 }</style><header>a</header>', false],
])('%j has a look of its own: %s', async (html, hasOwnLook) => {
  expect(await render(html)).toMatchObject({ hasOwnLook });
  expect(await renderText(html, 'markdown')).toMatchObject({ hasOwnLook: false });
});
