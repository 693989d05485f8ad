import MarkdownIt from 'markdown-it';

const asText = new MarkdownIt({ html: false }).disable('image');
asText.validateLink = (url) => /^https?:\/\//i.test(url);
const asWritten = new MarkdownIt({ html: true });

/** An agent's Markdown, in which tags and images stay text. */
export function messageHtml(text: string): string {
  return asText.render(text);
}

/** Whether a Markdown viewer would run or load nothing of it. */
export function isInertMarkdown(text: string): boolean {
  const tokens = asWritten.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])]);
  return (
    !tokens.some(({ type }) => type.startsWith('html') || type === 'image') &&
    !/\]\s*[(:]\s*<?(?!https?:)\w+:/i.test(text)
  );
}
