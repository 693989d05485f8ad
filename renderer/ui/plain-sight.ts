/** Characters that draw nothing, draw as a space, or reorder the text around them. */
const HIDDEN = /(?![\n\t ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
/** Made on first use, since the table of emoji would slow the window's start. */
let emojiOrHidden: RegExp | undefined;

function spellOut(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return `⟨U+${code.toString(16).toUpperCase().padStart(4, '0')}⟩`;
}

/** The text with each such character spelt out, so that what is read is what would run. A standard emoji stays whole. */
export function inPlainSight(text: string): string {
  // Looking for emoji is slow, and most texts have nothing hidden.
  if (text.search(HIDDEN) < 0) return text;
  emojiOrHidden ??= new RegExp(`(\\p{RGI_Emoji})|${HIDDEN.source}`, 'gv');
  return text.replace(emojiOrHidden, (found, emoji?: string) => emoji ?? spellOut(found));
}

/** A diff's lines, in runs of those that are added, removed or neither. */
export function diffRuns(diff: string): { change: 'added' | 'removed' | 'none'; text: string; start: number }[] {
  const runs: ReturnType<typeof diffRuns> = [];
  for (const [start, line] of diff.split('\n').entries()) {
    const change = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'none';
    const last = runs.at(-1);
    if (last?.change === change) last.text += `\n${line}`;
    else runs.push({ change, text: line, start });
  }
  return runs;
}
