import type { z } from 'zod';
import { act } from './failures';

const FLUSH_MS = 500;

let isFlushDue = false;

/** Stores what the user has typed. Left to itself, Chromium writes that to disk up to a minute later, and a crash loses it. */
export function keepText(key: string, text: string | null): void {
  if (text === null) localStorage.removeItem(key);
  else localStorage.setItem(key, text);
  if (isFlushDue) return;
  isFlushDue = true;
  setTimeout(() => {
    isFlushDue = false;
    act('app.flushStorage', undefined);
  }, FLUSH_MS);
}

/** What was stored as JSON, unless it is missing or damaged. */
export function keptValue<T>(key: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(localStorage.getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}
