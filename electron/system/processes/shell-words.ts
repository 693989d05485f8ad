import parse from 'shell-quote/parse';

/** Splits arguments as a shell would, expanding nothing. */
export function splitWords(line: string): string[] {
  if (/["']/.test(line.replace(/\\.|"(?:\\.|[^"\\])*"|'[^']*'/gs, ''))) {
    throw new Error(`A quote is not closed in: ${line}`);
  }
  return parse(line, (name) => `$${name}`).map((word) => {
    if (typeof word === 'string') return word;
    if ('pattern' in word) return word.pattern;
    throw new Error(`No shell reads these arguments, so put "${'op' in word ? word.op : '#'}" in quotes: ${line}`);
  });
}
