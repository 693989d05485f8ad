import { LIMITS } from '@shared/limits';
import type { MarkdownIt, StateBlock, StateCore, Token } from 'markdown-it';

const TOO_DEEP = 'too-deep';

/** Takes the rest of the list item or quotation as one block of plain text. */
function deepBlock(state: StateBlock, startLine: number, endLine: number): boolean {
  if (state.level <= LIMITS.markdownDepth) return false;
  let end = startLine + 1;
  while (end < endLine && (state.isEmpty(end) || (state.sCount[end] ?? 0) >= state.blkIndent)) end++;
  const token = state.push('fence', 'code', 0);
  token.content = state.getLines(startLine, end, state.blkIndent, true);
  token.markup = TOO_DEEP;
  state.line = end;
  return true;
}

/** markdown-it puts no bound on emphasis within emphasis. */
function deepEmphasis({ tokens }: StateCore): void {
  for (const { children } of tokens) {
    for (const token of children ?? []) {
      if (token.level >= LIMITS.markdownDepth && ['em', 'strong', 's'].includes(token.tag))
        Object.assign(token, { type: 'text', nesting: 0, content: token.markup });
    }
  }
}

/** Shows what is nested past the limit as plain text. Left alone, markdown-it drops it and all that follows. */
export function limitDepth(markdown: MarkdownIt): void {
  // A list opens two levels at once, so `deepBlock` may first see it two past the limit.
  markdown.set({ maxNesting: LIMITS.markdownDepth + 3 });
  markdown.block.ruler.before('table', 'deepBlock', deepBlock);
  markdown.core.ruler.push('deepEmphasis', deepEmphasis);
}

export function isTooDeep({ markup }: Token): boolean {
  return markup === TOO_DEEP;
}
