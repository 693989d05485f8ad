import type { Screen } from '../../host/protocol';

/** The input box is a bar of `┃` beside the cursor, closed below by `╹`. */
export function opencodeInputBox({ lines, cursor }: Screen): string | undefined {
  const column = lines[cursor.y]?.indexOf('┃') ?? -1;
  if (!cursor.visible || column < 0) return undefined;
  const top = lines.findLastIndex((line, row) => row < cursor.y && line[column] !== '┃');
  const bottom = lines.findIndex((line, row) => row > cursor.y && line[column] !== '┃');
  if (lines[bottom]?.[column] !== '╹') return undefined;
  // In a wide window a sidebar stands to the right of the box.
  const width = /╹▀+/.exec(lines[bottom] ?? '')?.[0].length;
  return lines
    .slice(top + 1, bottom)
    .map((line) => line.slice(column + 1, width && column + width))
    .join('\n');
}

export function isOpencodeBoxEmpty(screen: Screen): boolean {
  // Its last row names the agent and the model.
  const rows = opencodeInputBox(screen)?.trimEnd().split('\n').slice(0, -1);
  return rows !== undefined && /^(Ask anything(…|\.\.\.) ".*)?$/s.test(rows.join('\n').trim());
}
