import parse from 'shell-quote/parse';

/** Splits arguments as a shell would, expanding nothing. */
export function splitWordsOn(platform: string, line: string): string[] {
  if (platform === 'win32') return splitWindowsWords(line);
  if (/["']/.test(line.replace(/\\.|"(?:\\.|[^"\\])*"|'[^']*'/gs, ''))) {
    throw new Error(`A quote is not closed in: ${line}`);
  }
  return parse(line, (name) => `$${name}`).map((word) => {
    if (typeof word === 'string') return word;
    if ('pattern' in word) return word.pattern;
    throw new Error(`No shell reads these arguments, so put "${'op' in word ? word.op : '#'}" in quotes: ${line}`);
  });
}

/** A whole word in single quotes counts too, since a workspace file is shared between systems. */
const WINDOWS_WORD = /'([^']*)'(?=\s|$)|(?:\\[\\"]|"(?:\\.|[^"\\])*"|[^\s"])+/gs;

/** There a backslash is part of a path, and escapes only where it leads up to a quote. */
function splitWindowsWords(line: string): string[] {
  if (line.replace(WINDOWS_WORD, '').trim()) throw new Error(`A quote is not closed in: ${line}`);
  const unquote = (_all: string, slashes: string): string =>
    slashes.slice(0, Math.floor(slashes.length / 2)) + (slashes.length % 2 ? '"' : '');
  return [...line.matchAll(WINDOWS_WORD)].map(([word, literal]) => literal ?? word.replace(/(\\*)"/g, unquote));
}
