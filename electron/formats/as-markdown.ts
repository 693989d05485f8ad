import { escapeHtml, withoutColors } from './escape';

/** Text as one line of Markdown that reads as it was written. */
export function markdownLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/[\\`*_[\]#|~$]/g, '\\$&')
    .replace(/[&<>]/g, escapeHtml);
}

/** Text in a fence that nothing in it can close. */
export function markdownBlock(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${withoutColors(text)
    .replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, '')
    .trimEnd()}\n${fence}`;
}
