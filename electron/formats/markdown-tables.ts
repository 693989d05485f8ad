import type { MarkdownIt, StateBlock, Token } from 'markdown-it';
import { lineText, wrapRule } from './markdown-rules';

function keepExtraCells(state: StateBlock, table: Token[]): void {
  let [row, cells]: [string, Token[]] = ['', []];
  for (const token of table) {
    if (token.type === 'tr_open') [row, cells] = [lineText(state, token.map?.[0] ?? 0), []];
    if (token.type === 'inline') cells.push(token);
    const last = token.type === 'tr_close' && cells.at(-1);
    if (!last) continue;
    const written = row
      .trim()
      .replace(/^\||(?<!\\)\|$/g, '')
      .split(/(?<!\\)\|/);
    if (written.length > cells.length)
      last.content = written
        .slice(cells.length - 1)
        .join('|')
        .replaceAll('\\|', '|')
        .trim();
  }
}

/** GFM drops what a row has beyond the header's columns, as after a `|` in a type or a command. Its last cell takes that. */
export function keepWholeRows(markdown: MarkdownIt): void {
  wrapRule(markdown.block.ruler, 'table', (table, state, ...rest) => {
    const first = state.tokens.length;
    const isTable = table(state, ...rest);
    if (isTable) keepExtraCells(state, state.tokens.slice(first));
    return isTable;
  });
}
