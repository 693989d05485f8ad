import type { MarkdownIt, StateBlock, StateInline, Token } from 'markdown-it';
import math from 'markdown-it-math/no-default-renderer';
import { escapeHtml } from './escape';
import { lineText, narrowRule } from './markdown-rules';

/** Prices and shell variables come in pairs too: `$5-$10`, `$HOME/$USER`. A formula's dollars touch no word outside it. */
const FORMULA = /(?<![\w$])(?:\$`[^`]+`\$|\$\$[^$`]+\$\$|\$(?!\s)(?:\\.|[^$`\\])+(?<!\s)\$(?![\w${(]))/y;
/** Typeset, a formula is a hundred times as long. Past this many in a page, the rest show their source. */
const MAX_FORMULAS = 2000;

function startsFormula({ src, pos }: StateInline): boolean {
  FORMULA.lastIndex = pos;
  return FORMULA.test(src);
}

/** A `$$` that is never closed would take the rest of the page. */
function startsDisplay(state: StateBlock, first: number, end: number): boolean {
  if (!lineText(state, first).startsWith('$$')) return false;
  for (let line = first; line < end && !state.isEmpty(line); line++) {
    const text = lineText(state, line).slice(line === first ? 2 : 0);
    if (text.includes('$$')) return text.indexOf('$$') === text.trimEnd().length - 2;
  }
  return false;
}

export function findMath(markdown: MarkdownIt): void {
  math(markdown, {
    inlineDelimiters: [['$`', '`$'], '$$', '$'],
    inlineAllowWhiteSpacePadding: true,
    inlineEnableCloseDelimiterEscapes: true,
  });
  narrowRule(markdown.inline.ruler, 'math_inline', startsFormula);
  narrowRule(markdown.block.ruler, 'math_block', startsDisplay);
}

/** Turns the formulas among `tokens` into HTML, and says what is wrong with any. KaTeX is loaded only if there are some. */
export async function typesetMath(tokens: Token[]): Promise<{ hasMath: boolean; warnings: string[] }> {
  const formulas = tokens.flatMap((token) => token.children ?? token).filter(({ type }) => type.startsWith('math_'));
  const warnings: string[] = [];
  if (formulas.length === 0) return { hasMath: false, warnings };
  const { default: katex } = await import('katex');
  for (const [at, formula] of formulas.entries()) {
    const { content, block, markup } = formula;
    let html = `<code>${escapeHtml(content)}</code>`;
    try {
      if (at >= MAX_FORMULAS) throw new Error(`The page has over ${MAX_FORMULAS} formulas.`);
      // In TeX a % hides the rest of its line, but after a digit it was meant as a percentage.
      const tex = content.replace(/(?<=\d ?)%/g, '\\%');
      html = katex.renderToString(tex, { displayMode: block || markup === '$$', strict: false, maxSize: 100 });
    } catch (error) {
      warnings.push(`A formula is shown as its source. ${error instanceof Error ? error.message : String(error)}`);
    }
    Object.assign(formula, { type: 'rendered', content: block ? `<p>${html}</p>\n` : html });
  }
  return { hasMath: true, warnings };
}
