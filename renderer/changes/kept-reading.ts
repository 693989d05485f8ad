// Where the user was in each review. It is this viewer's own, and outlasts a restart.
import { Scope } from '@shared/review';
import { z } from 'zod';
import { keepText, keptValue } from '../base/kept-text';

const KEPT = 'readings';
const READINGS_KEPT = 100;
const FOLDS_KEPT = 200;

const Side = z.enum(['additions', 'deletions']);

/** The line at the top of the list, and how far below the list's top edge it is. With no `line`, the file's heading. */
const TopLine = z.object({
  path: z.string(),
  line: z.int().optional(),
  side: Side.optional(),
  offset: z.number(),
});
export type TopLine = z.infer<typeof TopLine>;

const Reading = z.object({
  scope: Scope.optional(),
  top: TopLine.optional(),
  /** The path of the file that is being read. */
  current: z.string().optional(),
  /** The lines that are selected, in the file whose path is `id`. */
  selection: z
    .object({
      id: z.string(),
      range: z.object({ start: z.number(), end: z.number(), side: Side.optional(), endSide: Side.optional() }),
    })
    .nullable()
    .default(null),
  /** The files that the user has folded or unfolded, by `viewedKey`. */
  folds: z.record(z.string(), z.boolean()).default({}),
  /** These three are of the list of files. Unless the user has chosen, it is shown where there is room. */
  filter: z.string().default(''),
  closedFolders: z.array(z.string()).default([]),
  showsList: z.boolean().optional(),
});
export type Reading = z.infer<typeof Reading>;

function allReadings(): [string, Reading][] {
  return keptValue(KEPT, z.array(z.tuple([z.string(), Reading]))) ?? [];
}

export function keptReading(key: string): Reading {
  return new Map(allReadings()).get(key) ?? Reading.parse({});
}

export function keepReading(key: string, reading: Reading): void {
  const folds = Object.fromEntries(Object.entries(reading.folds).slice(-FOLDS_KEPT));
  const others = allReadings().filter(([each]) => each !== key);
  keepText(KEPT, JSON.stringify([...others.slice(-READINGS_KEPT), [key, Reading.parse({ ...reading, folds })]]));
}
