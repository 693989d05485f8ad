import type { Screen } from '../../host/protocol';

/** The rule above the box may carry the conversation's name. */
const RULE = /^─{3,}/;

/** The input box is the rows around the cursor between two rules, opened by the prompt sign. */
export function claudeInputBox({ lines, cursor }: Screen): string | undefined {
  const top = lines.findLastIndex((line, row) => row < cursor.y && RULE.test(line));
  const bottom = lines.findIndex((line, row) => row > cursor.y && RULE.test(line));
  if (top < 0 || bottom < 0) return undefined;
  const rows = lines.slice(top + 1, bottom);
  // A menu marks its choice with the same sign, but never in the first row under a rule with the cursor after it.
  return /^[❯>!](\s|$)/.test(rows[0] ?? '') && cursor.x >= 2 ? rows.join('\n') : undefined;
}

export function isClaudeBoxEmpty(screen: Screen): boolean {
  const box = claudeInputBox(screen) ?? '';
  return /^[❯>]\s*$/.test(box) || (/^[❯>].*$/.test(box) && screen.cursor.x === 2 && screen.endsFaint);
}
