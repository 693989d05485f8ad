const FENCE_OR_RULE = /^ *(?:```.*|~~~.*|[-|: ]*---[-|: ]*)$/gm;
const HEADING_OR_QUOTE = /^ {0,3}(?:#{1,6}|>) +/gm;
/** Code, a link, or emphasis. Marks within a word, as in `snake_case` and `2*3*4`, are none. */
const INLINE =
  /`([^`\n]+)`|!?\[([^[\]\n]+)\]\([^()\s]*\)|(?<![\w*/])(\*{1,3}|_|~~)(?![\s*_])(.{1,300}?)(?<![\s*_])\3(?![\w*])/g;

function withoutInlineMarks(text: string): string {
  return text.replace(
    INLINE,
    (_all, code?: string, label?: string, _mark?: string, stressed = '') =>
      code ?? withoutInlineMarks(label ?? stressed),
  );
}

/** The words of some Markdown, with no empty lines, for a few lines of plain text. */
export function withoutMarks(markdown: string): string {
  return withoutInlineMarks(markdown.replace(FENCE_OR_RULE, '').replace(HEADING_OR_QUOTE, ''))
    .replace(/\n\s*\n/g, '\n')
    .trim();
}
