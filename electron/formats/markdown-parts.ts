import type { Token } from 'markdown-it';
import { asPart, LONG_PAGE_LINES, PART_LINES } from './parts';

/** Whole blocks that follow each other. */
interface Run {
  tokens: Token[];
  lines: number;
  /** The run is a block of the author's HTML, which may open or close an element around others. */
  isRaw: boolean;
}

function runsOf(tokens: Token[]): Run[] {
  const runs: Run[] = [];
  let depth = 0;
  for (const token of tokens) {
    let run = runs.at(-1);
    const isRaw = token.type === 'html_block';
    if (!run || (depth === 0 && (isRaw || run.isRaw || run.lines >= PART_LINES))) {
      run = { tokens: [], lines: 0, isRaw };
      runs.push(run);
    }
    const [first = 0, end = 0] = (depth === 0 && token.map) || [];
    run.lines += end - first + (end && 1);
    run.tokens.push(token);
    depth += token.nesting;
  }
  return runs;
}

/** Whether it may load, run or ask something. What Markdown itself makes of text does not. */
function isTheAuthors({ type, info, children }: Token): boolean {
  return type.startsWith('html_') || type === 'image' || /mermaid/i.test(info) || Boolean(children?.some(isTheAuthors));
}

/** `toInspect` is the page without the parts in which there is nothing to find. */
export function renderInParts(
  tokens: Token[],
  render: (tokens: Token[]) => string,
): { html: string; toInspect: string } {
  const runs = runsOf(tokens);
  const isLong = runs.reduce((sum, { lines }) => sum + lines, 0) > LONG_PAGE_LINES;
  let [html, toInspect] = ['', ''];
  for (const [at, run] of runs.entries()) {
    const isPart = isLong && at > 0 && !run.isRaw;
    const own = isPart ? asPart(render(run.tokens), 2 * run.lines) : render(run.tokens);
    html += own;
    if (!isPart || run.tokens.some(isTheAuthors)) toInspect += own;
  }
  return { html, toInspect };
}
