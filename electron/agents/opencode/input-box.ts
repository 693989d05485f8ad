import type { Screen } from '../../pty-host/protocol';

const PLACEHOLDER = /^Ask\s+anything(…|\.\.\.)\s+"/;

/** The input box is a bar of `┃` beside the cursor, closed below by `╹` unless it ends below the screen. */
function boxOn({ lines, cursor }: Screen): { rows: string[]; cursorRow: number } | undefined {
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

export function opencodeInputBox(screen: Screen): string | undefined {
  return boxOn(screen)?.rows.join('\n');
}

export function isOpencodeBoxEmpty(screen: Screen): boolean {
  const { rows, cursorRow = 0 } = boxOn(screen) ?? {};
  if (!rows) return false;
  // The rows after the last blank one name the agent and the model. In a narrow terminal there are several.
  const filled = rows.join('\n').trimEnd().split('\n');
  const gap = filled.findLastIndex((row, at) => at > cursorRow && !row.trim());
  const text = (gap < 0 ? rows : rows.slice(0, gap)).join('\n').trim();
  // After a "!" the box looks empty, and would run a message as a command.
  if (gap >= 0 && /^\s*Shell(\s\s|\s*$)/.test(filled[gap + 1] ?? '')) return false;
  return text === '' || PLACEHOLDER.test(text);
}
