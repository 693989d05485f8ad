import { z } from 'zod';
import { Settings } from './settings';

/** What `settings.json` holds, right or wrong. */
export const WrittenSettings = z.looseObject({});
export type WrittenSettings = z.infer<typeof WrittenSettings>;

/** Leaves out one entry of a list or table. */
function without(container: object, entry: PropertyKey): object {
  return Array.isArray(container)
    ? container.toSpliced(Number(entry), 1)
    : Object.fromEntries(Object.entries(container).filter(([name]) => name !== entry));
}

/** A wrong value costs only itself: its key takes the default, or in a list or table that one entry is left out. */
export function usableSettings(written: WrittenSettings): { settings: Settings; problems: string[] } {
  const kept = { ...written };
  const problems: string[] = [];
  for (;;) {
    const { data, error } = Settings.safeParse(kept);
    if (data) return { settings: data, problems };
    // The last first, so that leaving out an entry does not renumber those still to be named.
    const { path = [], message } = error.issues.at(-1) ?? {};
    const [key, entry] = [String(path[0]), path[1]];
    problems.unshift(`"${path.join('.')}" in settings.json: ${message}. That value is ignored.`);
    kept[key] = entry === undefined ? undefined : without(kept[key] as object, entry);
  }
}
