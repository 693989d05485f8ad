import { parseDuration } from '@shared/run';

/** Writes a time as `recto run` takes it, except that here a number with no unit is minutes. */
export function withUnits(typed: string): string {
  return typed
    .trim()
    .replace(/^([\d.]+) *(?:h|hrs?|hours?) *(\d+)$/i, '$1h$2m')
    .replace(/^[\d.]+$/, '$&m')
    .replace(/ *(hours?|hrs?|minutes?|mins?|seconds?|secs?)\b */gi, (_all, unit: string) => unit.charAt(0));
}

/** In milliseconds; undefined for an empty field. */
export function typedTime(label: string, typed = ''): number | undefined {
  try {
    return typed.trim() ? parseDuration(withUnits(typed)) : undefined;
  } catch {
    throw new Error(
      `${label}: "${typed}" is not a time. Give minutes, or one such as 90s or 1h30m, of at most 14 days.`,
    );
  }
}
