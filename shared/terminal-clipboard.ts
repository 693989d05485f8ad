import { describeKey, type KeyPress } from './key-press';

export type ClipboardAction = 'copy' | 'copy-and-deselect' | 'paste';

/** On macOS the Edit menu takes Cmd+C and Cmd+V, and they arrive as copy and paste events. */
export function clipboardActionFor(
  press: KeyPress,
  platform: string,
  hasSelection: boolean,
): ClipboardAction | undefined {
  const keys = describeKey(press);
  if (keys === 'Ctrl+Shift+C' || keys === 'Ctrl+Insert') return 'copy';
  if (keys === 'Ctrl+Shift+V' || keys === 'Shift+Insert') return 'paste';
  if (platform !== 'win32') return undefined;
  // As in Windows' own terminal. Deselecting lets a second Ctrl+C through to the program.
  if (keys === 'Ctrl+C' && hasSelection) return 'copy-and-deselect';
  return keys === 'Ctrl+V' ? 'paste' : undefined;
}

/** Drops the spaces that programs fill their rows with, and the empty rows under the text. */
export function withoutPadding(selection: string): string {
  const lineBreak = selection.includes('\r\n') ? '\r\n' : '\n';
  const text = selection
    .split(lineBreak)
    .map((line) => line.trimEnd())
    .join(lineBreak);
  const content = text.trimEnd();
  return content && content !== text ? content + lineBreak : content;
}
