// Variables as they are typed in one field, quoted as in a shell: NAME=value OTHER="two words".
import { inWindowsQuotes, quoteWord } from '@shared/quote';
import { splitWordsOn } from '@shared/split-words';

/** It throws unless all of it is NAME=value. */
export function variablesIn(line: string, platform: string): Record<string, string> {
  const pairs = splitWordsOn(platform, line).map((word) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (!name) throw new Error(`"${word}" is not NAME=value. Put a value that has spaces in quotes.`);
    return [name, value];
  });
  return Object.fromEntries(pairs);
}

export function lineOf(variables: Record<string, string>, platform: string): string {
  const quoted = platform === 'win32' ? inWindowsQuotes : quoteWord;
  return Object.entries(variables)
    .map(([name, value]) => `${name}=${quoted(value)}`)
    .join(' ');
}
