import { footnote } from '@mdit/plugin-footnote';
import type { MarkdownIt, StateCore } from 'markdown-it';

/** What the plugin keeps of the notes that are referred to, in the order in which it will list them. */
interface Footnotes {
  list?: { label?: string; count: number }[];
}

/** The plugin drops a note that nothing refers to, and all but the last of those that share a label. */
function listEveryNote({ tokens, env }: StateCore): void {
  const footnotes = env.footnotes as Footnotes | undefined;
  if (!footnotes) return;
  footnotes.list ??= [];
  const referredTo = new Set(footnotes.list.map(({ label }) => label));
  for (const [at, token] of tokens.entries()) {
    if (token.type !== 'footnote_reference_open' || referredTo.delete(String(token.meta?.label))) continue;
    // No label of the author's has a space.
    const label = `note ${at}`;
    token.meta = { label };
    footnotes.list.push({ label, count: 0 });
  }
}

export function footnotes(markdown: MarkdownIt): void {
  // `^[…]` is no note on GitHub, and is how many a regular expression begins.
  markdown.use(footnote).disable('footnoteInline');
  markdown.core.ruler.before('footnoteTail', 'listEveryNote', listEveryNote);
}
