// A file's Markdown for the window's own document. It is made here, so a host's markup is never trusted.
import MarkdownIt from 'markdown-it';

const FRONT_MATTER = /^---\r?\n(.*?\n)---(?=\r?\n)/s;

/** Tags stay text. No address is left where the browser would load it or go to it. */
const markdown = new MarkdownIt({ html: false });
const { escapeHtml } = markdown.utils;

markdown.core.ruler.push('lines', ({ tokens }) => {
  for (const token of tokens) if (token.map) token.attrSet('data-source-line', String(token.map[0] + 1));
});
markdown.renderer.rules.image = (tokens, at) => {
  const [address, name] = [tokens[at]?.attrGet('src'), tokens[at]?.content].map((each) =>
    escapeHtml(String(each ?? '')),
  );
  return `<img data-address="${address}" alt="${name}">`;
};
markdown.renderer.rules.link_open = (tokens, at) => {
  const address = escapeHtml(String(tokens[at]?.attrGet('href') ?? ''));
  return `<a href="#" title="${address}" data-address="${address}">`;
};

/** Each block has the line that it starts on in `data-source-line`, and each link or image its address in `data-address`. */
export function markdownHtml(text: string): string {
  return markdown.render(text.replace(FRONT_MATTER, '~~~~\n$1~~~~'));
}

/** The file that an address means in the Markdown file `from`. Undefined if that is not in the checkout. */
export function pathFrom(from: string, address: string): string | undefined {
  const parts = address.startsWith('/') ? [] : from.split('/').slice(0, -1);
  for (const part of address.split('/')) {
    if (part === '..' && parts.pop() === undefined) return undefined;
    if (!['', '.', '..'].includes(part)) parts.push(part);
  }
  return parts.join('/') || undefined;
}
