import type { Screen } from '../../pty-host/protocol';
import { rowsBetweenRules } from '../input-boxes';

/** The upper rule of a box whose first rows, and with them the prompt sign, have scrolled away. */
const SCROLLED = /^─+ ↑ \d+ more/;

/** The input box is the rows around the cursor between two rules, opened by the prompt sign. */
export function claudeInputBox(screen: Screen): string | undefined {
  const { rule = '', rows } = rowsBetweenRules(screen) ?? {};
  if (!rows || screen.cursor.x < 2) return undefined;
  // A menu marks its choice with the same sign, but never in the first row under a rule with the cursor after it.
  return /^[❯>!](\s|$)/.test(rows[0] ?? '') || SCROLLED.test(rule) ? rows.join('\n') : undefined;
}

export function isClaudeBoxEmpty(screen: Screen): boolean {
  const box = claudeInputBox(screen) ?? '';
  return /^[❯>]\s*$/.test(box) || (/^[❯>].*$/.test(box) && screen.cursor.x === 2 && screen.endsFaint);
}
