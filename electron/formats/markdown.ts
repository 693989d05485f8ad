import { alert } from '@mdit/plugin-alert';
import type { RenderedPage } from '@shared/page-format';
import { libraryPath } from '@shared/page-libraries';
import MarkdownIt, { type StateCore, type Token } from 'markdown-it';
import { renderDiff } from './diff';
import { escapeHtml, withoutColors } from './escape';
import { splitFrontMatter } from './front-matter';
import { type Highlighter, loadHighlighter, plainText } from './highlight';
import { inspectHtml } from './inspect';
import { limitDepth } from './markdown-depth';
import { footnotes } from './markdown-footnotes';
import { findMath, typesetMath } from './markdown-math';
import { renderInParts } from './markdown-parts';
import { keepWholeRows } from './markdown-tables';
import { keepNamedTags } from './markdown-tags';

/** Normalising takes minutes over a heading of endless accents. */
const MAX_ID_CHARACTERS = 1000;
const MAX_LINK_CHARACTERS = 4096;

function taskLists({ tokens, Token }: StateCore): void {
  for (const [at, { type, children }] of tokens.entries()) {
    const item = tokens[at - 2];
    const first = type === 'inline' && item?.type === 'list_item_open' ? children?.[0] : undefined;
    const mark = first?.type === 'text' && /^\[([ xX])\]\s/.exec(first.content);
    if (!first || !mark) continue;
    const isDone = mark[1] !== ' ';
    const box = new Token('rendered', '', 0);
    box.content = `<input type="checkbox" disabled aria-label="${isDone ? 'Done" checked' : 'To do"'}>`;
    first.content = first.content.slice(mark[0].length);
    children?.unshift(box);
    item?.attrJoin('class', 'task');
  }
}

/** After a blank line, a form's indented HTML would be a code block, and its fields would be lost. */
function indentedFormControls({ tokens }: StateCore): void {
  let isInForm = false;
  for (const token of tokens) {
    if (isInForm && token.type === 'code_block' && token.content.trimStart().startsWith('<')) token.type = 'html_block';
    const last = token.type === 'html_block' && token.content.match(/<\/?form\b/gi)?.at(-1);
    if (last) isInForm = !last.includes('/');
  }
}

/** The ids that GitHub gives headings, which a table of contents links to. */
function headingIds({ tokens }: StateCore): void {
  const counts = new Map<string, number>();
  for (const [at, token] of tokens.entries()) {
    const text = token.type === 'heading_open' && tokens[at + 1]?.content;
    if (!text) continue;
    const id = text
      .slice(0, MAX_ID_CHARACTERS)
      .normalize('NFC')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}\s_-]/gu, '')
      .replace(/\s/g, '-');
    const earlier = counts.get(id) ?? 0;
    counts.set(id, earlier + 1);
    token.attrSet('id', earlier ? `${id}-${earlier}` : id);
  }
}

/** The plugin would keep the marker's capitals. */
function alertLabels({ tokens }: StateCore): void {
  for (const token of tokens) if (token.type === 'alert_title') token.content = token.markup;
}

function renderFence(code: string, language: string, highlighter: Highlighter): string {
  if (language === 'mermaid') return `<pre class="mermaid">${escapeHtml(code)}</pre>\n`;
  if (/^(diff|patch)$/.test(language) && /^@@ -\d/m.test(code)) return renderDiff(code, highlighter);
  return `<pre><code>${highlighter(code, language)}</code></pre>\n`;
}

const markdown = new MarkdownIt({ html: true, linkify: true });
// Without a scheme, only a "www." address is a link: "setup.py" and "README.md" are files, not web sites.
markdown.linkify.set({ fuzzyLink: false }).add('www.', {
  validate: (text, at, linkify) =>
    Math.max(0, linkify.testSchemaAt(`//${text.slice(at, at + MAX_LINK_CHARACTERS)}`, 'http:', 0) - 2),
  normalize: (match) => void Object.assign(match, { url: `https://${match.url}` }),
});
markdown.renderer.rules.rendered = (tokens, at) => tokens[at]?.content ?? '';
// The page's policy and the frame decide what loads and what opens.
markdown.validateLink = (url) => !/^\s*(javascript|vbscript):/i.test(url);
for (const rule of [taskLists, indentedFormControls, headingIds, alertLabels])
  markdown.core.ruler.push(rule.name, rule);
markdown.use(limitDepth).use(alert, { deep: true }).use(footnotes).use(findMath).use(keepWholeRows).use(keepNamedTags);

/** Text that came by way of a web page has no-break spaces after its markers, and from a terminal, colour codes. */
function tidy(text: string): string {
  return withoutColors(text).replace(/^([ \t]*(?:#{1,6}|[-*+>]|\d+\.))\u00a0/gm, '$1 ');
}

export function parseMarkdown(saved: string): { matter: ReturnType<typeof splitFrontMatter>; tokens: Token[] } {
  const matter = splitFrontMatter(tidy(saved));
  return { matter, tokens: markdown.parse(matter.body, {}) };
}

export async function renderMarkdown(saved: string): Promise<RenderedPage> {
  const { matter, tokens } = parseMarkdown(saved);
  const languageOf = (info: string): string => /[\w+#-]*/.exec(info.trim().toLowerCase())?.[0] ?? '';
  for (const token of tokens)
    if (token.type === 'fence' && languageOf(token.info) === 'math') token.type = 'math_block';
  const { hasMath, warnings } = await typesetMath(tokens);
  const fences = tokens.filter(({ type }) => type === 'fence');
  const hasCode = fences.some(({ info }) => !['', 'mermaid', 'text'].includes(languageOf(info)));
  const highlighter = hasCode ? await loadHighlighter() : plainText;
  for (const fence of fences)
    Object.assign(fence, {
      type: 'rendered',
      content: renderFence(fence.content, languageOf(fence.info), highlighter),
    });
  const mathStyles = hasMath ? `<link rel="stylesheet" href="${libraryPath('katex.css')}">` : '';
  const head = mathStyles + matter.html;
  const { html, toInspect } = renderInParts(tokens, (some) => markdown.renderer.render(some, markdown.options, {}));
  const found = inspectHtml(head + toInspect, { warnings });
  // Inspecting may rewrite a page, as when it names a library. That takes all of it.
  const page =
    found.html === head + toInspect ? { ...found, html: head + html } : inspectHtml(head + html, { warnings });
  return { ...page, title: matter.title || page.title };
}
