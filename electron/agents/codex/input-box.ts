import type { Screen } from '../../host/protocol';

/** The input box starts with the prompt sign and holds the cursor. Dialogs and pickers hide the cursor. */
export function codexInputBox({ lines, cursor }: Screen): string | undefined {
  const top = lines.findLastIndex((line, row) => row <= cursor.y && /^\S/.test(line));
  if (!cursor.visible || !/^[›»!]/.test(lines[top] ?? '')) return undefined;
  return lines.slice(top, cursor.y + 1).join('\n');
}
