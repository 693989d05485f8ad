import type { Screen } from '../../pty-host/protocol';

/** The rule above the box may carry the conversation's name. */
const RULE = /^─{3,}/;
/** The upper rule of a box whose first rows, and with them the prompt sign, have scrolled away. */
const SCROLLED = /^─+ ↑ \d+ more/;

/** The input box is the rows around the cursor between two rules, opened by the prompt sign. */
export function claudeInputBox({ lines, cursor }: Screen): string | undefined {
  const top = lines.findLastIndex((line, row) => row < cursor.y && RULE.test(line));
  const below = lines.findIndex((line, row) => row > cursor.y && RULE.test(line));
  // In a low terminal the box ends below the screen.
  if (top < 0 || (below < 0 && cursor.y < lines.length - 1) || cursor.x < 2) return undefined;
  const rows = lines.slice(top + 1, below < 0 ? undefined : below);
  // A menu marks its choice with the same sign, but never in the first row under a rule with the cursor after it.
  return /^[❯>!](\s|$)/.test(rows[0] ?? '') || SCROLLED.test(lines[top] ?? '') ? rows.join('\n') : undefined;
}

export function isClaudeBoxEmpty(screen: Screen): boolean {
  const box = claudeInputBox(screen) ?? '';
  return /^[❯>]\s*$/.test(box) || (/^[❯>].*$/.test(box) && screen.cursor.x === 2 && screen.endsFaint);
}

/** Whether the last turn above the box is marked as stopped. Its prompt then stays in the conversation. */
export function showsInterruption({ lines, cursor }: Screen): boolean {
  const turn = lines.slice(0, cursor.y);
  return turn.findLastIndex((line) => /⎿\s+Interrupted/.test(line)) > turn.findLastIndex((line) => /^❯\s+\S/.test(line));
}
