import type { Screen } from '../../pty-host/protocol';
import { rowsBetweenRules } from '../input-boxes';

const PICKER_KEYS = /\b(esc|escape|ctrl\+c)\b.*\b(cancel|close|back)\b/i;

/** A picker stands between the same two rules, but opens with a blank row or ends with its keys. */
export function piInputBox(screen: Screen): string | undefined {
  const rows = rowsBetweenRules(screen)?.rows;
  if (!rows || rows.length <= 1) return rows?.[0];
  const isPicker = !rows[0]?.trim() || PICKER_KEYS.test(rows.findLast((row) => row.trim()) ?? '');
  return isPicker ? undefined : rows.join('\n');
}
