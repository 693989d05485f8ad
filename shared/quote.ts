/** Quotes one word for sh, so that it stays text. */
export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** As a Windows program reads its arguments. */
export function inWindowsQuotes(text: string): string {
  return `"${text.replace(/(\\*)("|$)/g, (_all, slashes: string, quote: string) => slashes + slashes + (quote && '\\"'))}"`;
}

/** Quotes one word for a system's usual shell. cmd.exe keeps single quotes as part of the word. */
export function quoteOn(platform: string, word: string): string {
  if (platform !== 'win32') return quoteWord(word);
  if (/^[\w@+:./\\-]+$/.test(word)) return word;
  // cmd.exe would expand %NAME% even in quotes.
  return /%.+%/.test(word) ? word.split('%').map(inWindowsQuotes).join('^%') : inWindowsQuotes(word);
}
