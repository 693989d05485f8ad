// Text on its way to GitLab, and back from it.
import { stripVTControlCharacters } from 'node:util';

const DRAFT_MARK = /^(?:(?:\[draft\]|\(draft\)|draft:)\s*)+/i;
/** A runner may begin each line with its time and stream. A "+" says that it continues the line before. */
const LINE_STAMP = /(^|\n)\d{4}-\d\d-\d\dT[\d:.]+Z [\da-f]{2}[OE]([ +])/g;
const SECTION_MARK = /section_(?:start|end):\d+:[\w.-]+(?:\[[^\]\n]*\])?\r?/g;

/**
 * GitLab carries out a line such as "/merge" in a comment or a description, and has no switch against that.
 * It passes over one that begins with a space or a backslash, and Markdown shows neither.
 */
export function withoutQuickActions(text: string): string {
  return (
    text
      // GitLab drops carriage returns before it looks, so one could hide an action from the rules below.
      .replace(/\r\n?/g, '\n')
      // A space at the very start could be trimmed away.
      .replace(/^(\s*)\/(?=\w+(\s|$))/, '$1\\/')
      .replace(/\n\/(?=\w+(\s|$))/g, '\n /')
  );
}

/** GitLab knows a draft by the start of its title. */
export function withoutDraftMark(title: string): string {
  return title.replace(DRAFT_MARK, '');
}

export function plainLog(trace: string): string {
  const unstamped = trace.replace(LINE_STAMP, (_, lineBreak: string, mark: string) => (mark === '+' ? '' : lineBreak));
  const lines = stripVTControlCharacters(unstamped).replace(SECTION_MARK, '').split('\n');
  // Of a line that was written over, as a progress bar is, the last state stands.
  return lines.map((line) => line.split('\r').findLast(Boolean) ?? '').join('\n');
}
