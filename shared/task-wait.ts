// What a task can wait for before it starts.
import { z } from 'zod';
import { UsageError } from './errors';
import { Folder } from './ids';

/** Whichever it is, the task also waits until there is room for it. */
export const TaskWait = z.discriminatedUnion('until', [
  z.object({ until: z.literal('room') }),
  z.object({ until: z.literal('time'), at: z.iso.datetime() }),
  z.object({ until: z.literal('reset') }),
  /** The other task is named by its folder, or else by its branch in the same repository. */
  z.object({ until: z.literal('landed'), dir: Folder.optional(), branch: z.string().optional() }),
]);
export type TaskWait = z.infer<typeof TaskWait>;

/** `words` follow "Waits". With a `time`, they go on with that. */
export const WaitView = z.object({
  words: z.string(),
  time: z.string().optional(),
  prompt: z.string().optional(),
  account: z.string().optional(),
});
export type WaitView = z.infer<typeof WaitView>;

const HALF_A_DAY_MS = 43_200_000;

export function waitWords({ words, time }: WaitView, now: number = Date.now()): string {
  if (!time) return `Waits ${words}`;
  const aheadMs = Date.parse(time) - now;
  const day: Intl.DateTimeFormatOptions =
    aheadMs > 12 * HALF_A_DAY_MS
      ? { month: 'short', day: 'numeric' }
      : aheadMs > HALF_A_DAY_MS
        ? { weekday: 'short' }
        : {};
  return `Waits ${words} ${new Date(time).toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' })}`;
}

/** Reads "2:30", "2:30 pm" or "2027-01-05 02:30". A time of day alone is the next such. Gives ISO 8601. */
export function parseStartTime(text: string, now: Date = new Date()): string {
  const [, day, hours, minutes = '0', half] =
    /^(?:(\d{4}-\d\d-\d\d)[ T])?(\d\d?)(?:[:.]([0-5]\d))?\s*([ap]m)?$/i.exec(text.trim()) ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const isWhole = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)?$/.test(text.trim());
  const time = new Date(isWhole ? text.trim() : day ? `${day}T00:00` : now);
  if (!isWhole) time.setHours(Number(hours) > (half ? 12 : 23) ? Number.NaN : hour, Number(minutes), 0, 0);
  if (!isWhole && !day && time <= now) time.setDate(time.getDate() + 1);
  // A day past its month's end would roll over.
  if (Number.isNaN(time.getTime()) || (!isWhole && day && time.getDate() !== Number(day.slice(-2))))
    throw new UsageError(`"${text}" is not a time such as 2:30, 11 pm or 2030-01-31 02:30.`);
  if (time <= now) throw new UsageError(`${text.trim()} has passed.`);
  return time.toISOString();
}
