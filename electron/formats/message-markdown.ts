import MarkdownIt from 'markdown-it';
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
  const tokens = asWritten.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])]);
  return (
    !tokens.some((token) => token.type.startsWith('html') || token.type === 'image' || isTooDeep(token)) &&
    !/\]\s*[(:]\s*<?(?!https?:)\w+:/i.test(text)
  );
}
