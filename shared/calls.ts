// How a request is declared. A table of these is all that a link, the router and the window go by.
import { z } from 'zod';

interface Rules {
  /** A deadline of its own, in place of its link's. */
  seconds?: number;
  /** By default any viewer may ask it, and `recto` may not. Only the process that hosts the core may ask one for `app`. */
  askers?: 'viewers and commands' | 'app';
  /**
   * By default a phone may not ask it. One that `reads` waits for the connection. One that `acts` is carried out once, and
   * promptly or not at all. `electron/phone/screening.ts` narrows what some of them take.
   */
  phone?: 'reads' | 'acts';
  /** Its input or reply can be large, so it must not hold up a host's events and heartbeat. */
  lane?: 'bulk';
  /** While its host is unreachable it gives nothing, or has a handler in `away-handlers.ts`. By default it fails. */
  away?: 'skipped' | 'handled';
}

export function request<Input extends z.ZodType, Output extends z.ZodType = z.ZodVoid, const Own extends Rules = Rules>(
  input: Input,
  output?: Output,
  rules?: Own,
): { input: Input; output: Output } & NoInfer<Own> {
  return { input, output: output ?? (z.void() as z.ZodType as Output), ...(rules as Own) };
}

export const phoneReads = { phone: 'reads' } as const;
export const phoneActs = { phone: 'acts' } as const;

/** For a request that lasts as long as the user's work does. The link's heartbeat still ends it if the peer stalls. */
export const AS_LONG_AS_IT_TAKES = Number.POSITIVE_INFINITY;

/** The thing whose machine carries a request out. One that names nothing means this machine. */
export interface Owner {
  session?: string;
  run?: string;
  folder?: string;
  host?: string;
}

/** Gives each request an owner. The compiler refuses one whose input lacks what `owner` reads. */
export function ownedBy<Input, const Table extends Record<string, { input: z.ZodType<NoInfer<Input>> }>>(
  owner: (input: Input) => Owner,
  table: Table,
): { [Name in keyof Table]: Table[Name] & { owner(input: never): Owner } } {
  return Object.fromEntries(Object.entries(table).map(([name, entry]) => [name, { ...entry, owner }])) as never;
}

/** The requests of a table that have a rule. */
export type Where<Table, Rule> = { [Name in keyof Table as Table[Name] extends Rule ? Name : never]: Table[Name] };

/** Divides a table into the requests that have these askers, and the rest. */
export function byAskers<
  Table extends Record<string, Rules & { input: unknown }>,
  const Askers extends Rules['askers'],
>(
  table: Table,
  askers: Askers,
): [Where<Table, { askers: Askers }>, Omit<Table, keyof Where<Table, { askers: Askers }>>] {
  const entries = Object.entries(table);
  const part = (isIn: boolean): never =>
    Object.fromEntries(entries.filter(([, entry]) => (entry.askers === askers) === isIn)) as never;
  return [part(true), part(false)];
}

/** The requests of a table that a phone may ask. */
export function forPhones<Table extends Record<string, Rules & { input: unknown }>>(
  table: Table,
): Where<Table, { phone: string }> {
  return Object.fromEntries(Object.entries(table).filter(([, { phone }]) => phone)) as never;
}
