import { escapeHtml } from './escape';

/** Past this, highlighting costs more than it gives. */
const MAX_CHARACTERS = 300_000;
/** highlight.js's time grows with the square of a line's length: seconds for one line of minified code or base64. */
const LONG_LINE = /^.{1000}/m;

export type Highlighter = (code: string, language: string) => string;

export const plainText: Highlighter = escapeHtml;

/** Loaded only for a page that has code. A language may be named by its file ending. */
export async function loadHighlighter(): Promise<Highlighter> {
  const { default: hljs } = await import('highlight.js/lib/common');
  let budget = MAX_CHARACTERS;
  return (code, language) => {
    budget -= code.length;
    if (budget < 0 || LONG_LINE.test(code) || !hljs.getLanguage(language)) return escapeHtml(code);
    return hljs.highlight(code, { language, ignoreIllegals: true }).value;
  };
}
