import MarkdownIt, { type StateCore } from 'markdown-it';
import { renderDiff } from './diff';
import { escapeHtml, withoutColors } from './escape';
import { type Highlighter, loadHighlighter, plainText } from './highlight';
import { limitDepth } from './markdown-depth';

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n((?:\s*#.*\n){0,1000}[\w"'-]+\s*[:=][\s\S]*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
/** Normalising takes minutes over a heading of endless accents. */
const MAX_ID_CHARACTERS = 1000;

function taskLists({ tokens, Token }: StateCore): void {
  for (const [at, { type, children }] of tokens.entries()) {
    const item = tokens[at - 2];
    const first = type === 'inline' && item?.type === 'list_item_open' ? children?.[0] : undefined;
    const mark = first?.type === 'text' && /^\[([ xX])\]\s/.exec(first.content);
    if (!first || !mark) continue;
    const isDone = mark[1] !== ' ';
    const box = new Token('html_inline', '', 0);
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
  for (const [at, token] of tokens.entries()) {
    const text = token.type === 'heading_open' && tokens[at + 1]?.content;
    if (text)
      token.attrSet(
        'id',
        text
          .slice(0, MAX_ID_CHARACTERS)
          .normalize('NFC')
          .toLowerCase()
          .replace(/[^\p{L}\p{N}\s_-]/gu, '')
          .replace(/\s/g, '-'),
      );
  }
}

function renderFence(code: string, language: string, highlighter: Highlighter): string {
  if (language === 'mermaid') return `<pre class="mermaid">${escapeHtml(code)}</pre>\n`;
  if (/^(diff|patch)$/.test(language) && /^@@ -\d/m.test(code)) return renderDiff(code, highlighter);
  return `<pre><code>${highlighter(code, language)}</code></pre>\n`;
}

const markdown = new MarkdownIt({ html: true, linkify: true }).use(limitDepth);
// "setup.py" and "README.md" are files, not hosts.
markdown.linkify.set({ fuzzyLink: false });
// The page's policy and the frame decide what loads and what opens.
markdown.validateLink = (url) => !/^\s*(javascript|vbscript):/i.test(url);
for (const rule of [taskLists, indentedFormControls, headingIds]) markdown.core.ruler.push(rule.name, rule);

/** Text that came by way of a web page has no-break spaces after its markers, and from a terminal, colour codes. */
function tidy(text: string): string {
  return withoutColors(text).replace(/^([ \t]*(?:#{1,6}|[-*+>]|\d+\.))\u00a0/gm, '$1 ');
}

export async function renderMarkdown(saved: string): Promise<{ html: string; title?: string }> {
  const source = tidy(saved);
  const [matter = '', , fields = ''] = FRONT_MATTER.exec(source) ?? [];
  const title = /^title\s*[:=]\s*(["']?)(.*)\1\s*$/im.exec(fields)?.[2];
  const tokens = markdown.parse(source.slice(matter.length), {});
  const fences = tokens.filter(({ type }) => type === 'fence');
  const languageOf = (info: string): string => /[\w+#-]*/.exec(info.trim().toLowerCase())?.[0] ?? '';
  const hasCode = fences.some(({ info }) => !['', 'mermaid', 'text'].includes(languageOf(info)));
  const highlighter = hasCode ? await loadHighlighter() : plainText;
  for (const fence of fences) {
    Object.assign(fence, {
      type: 'html_block',
      content: renderFence(fence.content, languageOf(fence.info), highlighter),
    });
  }
  return { html: markdown.renderer.render(tokens, markdown.options, {}), title };
}
