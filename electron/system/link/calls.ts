import { messageOf, Refusal, UsageError } from '@shared/errors';
import { z } from 'zod';
import { describeInvalid } from '../files/stored-file';
import type { Channel } from './channel';

/** What one side of a link may ask the other. `seconds` is for a call that needs longer than the link allows. */
export type CallTable = Record<string, { input: z.ZodType; output: z.ZodType; seconds?: number }>;

export type Handlers<Table extends CallTable> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
  ) => z.output<Table[Name]['output']> | Promise<z.output<Table[Name]['output']>>;
};

/** The version of the calls and replies themselves. Raise it only if an older peer could not read them. */
export const LINK_VERSION = 1;
/** The handshake and the heartbeat. */
export const HELLO = 'link.hello';

const Call = z.object({ call: z.int(), name: z.string(), input: z.unknown().optional() });

export const Reply = z.object({
  reply: z.int(),
  value: z.unknown().optional(),
  error: z.string().optional(),
  usage: z.boolean().optional(),
  refusal: z.boolean().optional(),
});
export type Reply = z.infer<typeof Reply>;

type Outcome = { value: unknown } | { error: string; usage: boolean; refusal: boolean };

/** Checks a request against the table and runs its handler. */
export async function dispatch<Table extends CallTable>(
  table: Table,
  handlers: Handlers<Table>,
  name: string,
  input: unknown,
): Promise<Outcome> {
  try {
    const entry = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!entry) throw new UsageError(`There is no request "${name}" here.`);
    const parsed = entry.input.safeParse(input);
    if (!parsed.success) throw new UsageError(describeInvalid(parsed.error));
    return { value: await handlers[name as keyof Table](parsed.data as never) };
  } catch (error) {
    return { error: messageOf(error), usage: error instanceof UsageError, refusal: error instanceof Refusal };
  }
}

/** The serving side of every link. */
export function serveCalls<Table extends CallTable>(channel: Channel, table: Table, handlers: Handlers<Table>): void {
  channel.onMessage = (message) => {
    const { call, name, input } = Call.parse(message);
    if (name === HELLO) return channel.send({ reply: call, value: LINK_VERSION });
    void dispatch(table, handlers, name, input).then((outcome) => channel.send({ reply: call, ...outcome }));
  };
}
