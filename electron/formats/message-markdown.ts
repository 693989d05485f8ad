import MarkdownIt from 'markdown-it';
import { parseMarkdown } from './markdown';
import { isTooDeep, limitDepth } from './markdown-depth';

const asText = new MarkdownIt({ html: false }).use(limitDepth).disable('image');
asText.validateLink = (url) => /^https?:\/\//i.test(url);
const asWritten = new MarkdownIt({ html: true }).use(limitDepth);

/** An agent's Markdown, in which tags and images stay text. */
export function messageHtml(text: string): string {
  return asText.render(text);
}

/** Whether a Markdown viewer would run or load nothing of it. A part too deep for us to read could hide anything. */
export function isInertMarkdown(text: string): boolean {
  // A page also shows what plain Markdown passes over, such as a footnote. In a page, this text is never front matter.
  const tokens = [...asWritten.parse(text, {}), ...parseMarkdown(`\n${text}`).tokens].flatMap((token) => [
    token,
    ...(token.children ?? []),
  ]);
  return (
    !tokens.some((token) => token.type.startsWith('html') || token.type === 'image' || isTooDeep(token)) &&
    !/\]\s*[(:]\s*<?(?!https?:)\w+:/i.test(text)
  );
}
