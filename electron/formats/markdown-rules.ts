import type { Ruler, StateBlock } from 'markdown-it';

/** Lets one of markdown-it's rules, or a plugin's, run only where `allows` says so. Elsewhere the text stays text. */
export function narrowRule<Args extends unknown[]>(
  ruler: Ruler<Args, boolean>,
  name: string,
  allows: NoInfer<(...args: Args) => boolean>,
): void {
  wrapRule(ruler, name, (rule, ...args) => allows(...args) && rule(...args));
}

export function wrapRule<Args extends unknown[]>(
  ruler: Ruler<Args, boolean>,
  name: string,
  wrapper: (rule: (...args: Args) => boolean, ...args: Args) => boolean,
): void {
  const found = ruler.__rules__.find((each) => each.name === name);
  if (!found) throw new Error(`markdown-it has no rule named ${name}.`);
  const { fn, alt } = found;
  ruler.at(name, (...args) => wrapper(fn, ...args), { alt });
}

/** Where a line's text begins in the source, after its indent and any list or quotation markers. */
export function lineStart({ bMarks, tShift }: StateBlock, line: number): number {
  return (bMarks[line] ?? 0) + (tShift[line] ?? 0);
}

export function lineText(state: StateBlock, line: number): string {
  return state.src.slice(lineStart(state, line), state.eMarks[line]);
}
