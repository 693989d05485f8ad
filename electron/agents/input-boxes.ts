// The two ways in which agents draw the box that the user types in.
import type { Screen } from '../pty-host/protocol';

/** A rule may carry words, such as the conversation's name. */
const RULE = /^─{2,}/;

/** The rows around the cursor that stand between two rules, and the rule above them. */
export function rowsBetweenRules({ lines, cursor }: Screen): { rule: string; rows: string[] } | undefined {
  const top = lines.findLastIndex((line, row) => row < cursor.y && RULE.test(line));
  const below = lines.findIndex((line, row) => row > cursor.y && RULE.test(line));
  // In a low terminal the box ends below the screen.
  if (top < 0 || (below < 0 && cursor.y < lines.length - 1)) return undefined;
  return { rule: lines[top] ?? '', rows: lines.slice(top + 1, below < 0 ? undefined : below) };
}

/** The rows around the cursor that stand beside a bar of `┃`, closed below by `╹` unless it ends below the screen. */
export function rowsBesideBar({ lines, cursor }: Screen): { rows: string[]; cursorRow: number } | undefined {
  const column = lines[cursor.y]?.indexOf('┃') ?? -1;
  if (!cursor.visible || column < 0) return undefined;
  const top = lines.findLastIndex((line, row) => row < cursor.y && line[column] !== '┃');
  const below = lines.findIndex((line, row) => row > cursor.y && line[column] !== '┃');
  if (below >= 0 && lines[below]?.[column] !== '╹') return undefined;
  // In a wide window a sidebar stands to the right of the box.
  const width = /╹▀+/.exec(lines[below] ?? '')?.[0].length;
  const rows = lines
    .slice(top + 1, below < 0 ? undefined : below)
    .map((line) => line.slice(column + 1, width && column + width));
  return { rows, cursorRow: cursor.y - top - 1 };
}

/** Whether the last turn above the cursor is marked as stopped. Its prompt then stays in the conversation. */
export function endsWithMark({ lines, cursor }: Screen, mark: RegExp): boolean {
  const above = lines.slice(0, cursor.y);
  return above.findLastIndex((line) => mark.test(line)) > above.findLastIndex((line) => /^\s*❯\s+\S/.test(line));
}
