import type { Screen } from '../../pty-host/protocol';

/** The input box starts with the prompt sign and holds the cursor. Dialogs and pickers hide the cursor. */
export function codexInputBox({ lines, cursor }: Screen): string | undefined {
  const top = lines.findLastIndex((line, row) => row <= cursor.y && /^\S/.test(line));
  if (!cursor.visible || !/^[›»!]/.test(lines[top] ?? '')) return undefined;
  return lines.slice(top, cursor.y + 1).join('\n');
}

export function isCodexBoxEmpty(screen: Screen): boolean {
  const box = codexInputBox(screen) ?? '';
  return /^[›»]$/.test(box) || (/^[›»].*$/.test(box) && screen.cursor.x === 2 && screen.endsFaint);
}

/** On Windows Codex gets a paste as keys, and for 120 ms after the last it takes Enter for a new line. */
export function pasteRestOn(platform: NodeJS.Platform): number {
  return platform === 'win32' ? 250 : 0;
}
