import type { Screen } from '../../pty-host/protocol';
import { rowsBesideBar } from '../input-boxes';

const PLACEHOLDER = /^Ask\s+anything(…|\.\.\.)\s+"/;

export function opencodeInputBox(screen: Screen): string | undefined {
  return rowsBesideBar(screen)?.rows.join('\n');
}

export function isOpencodeBoxEmpty(screen: Screen): boolean {
  const { rows, cursorRow = 0 } = rowsBesideBar(screen) ?? {};
  if (!rows) return false;
  // The rows after the last blank one name the agent and the model. In a narrow terminal there are several.
  const filled = rows.join('\n').trimEnd().split('\n');
  const gap = filled.findLastIndex((row, at) => at > cursorRow && !row.trim());
  const text = (gap < 0 ? rows : rows.slice(0, gap)).join('\n').trim();
  // After a "!" the box looks empty, and would run a message as a command.
  if (gap >= 0 && /^\s*Shell(\s\s|\s*$)/.test(filled[gap + 1] ?? '')) return false;
  return text === '' || PLACEHOLDER.test(text);
}
