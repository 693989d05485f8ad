import { messageOf, UsageError } from '@shared/errors';
import { z } from 'zod';
import { describeInvalid } from '../files/stored-file';
import type { FrameSocket } from './frame-socket';

/** Requests and their replies over a frame socket. Both the host and the control socket speak this. */
export type CallTable = Record<string, { input: z.ZodType; output: z.ZodType }>;

export type Handlers<Table extends CallTable> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
  ) => z.output<Table[Name]['output']> | Promise<z.output<Table[Name]['output']>>;
};

export const Call = z.object({ call: z.int(), name: z.string(), input: z.unknown().optional() });

const Reply = z.object({
  reply: z.int(),
  value: z.unknown().optional(),
  error: z.string().optional(),
  usage: z.boolean().optional(),
});

export type Outcome = { value: unknown } | { error: string; usage: boolean };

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
    return { error: messageOf(error), usage: error instanceof UsageError };
  }
}

export type Channel = Pick<FrameSocket, 'onMessage' | 'send' | 'closed'>;

export class Caller<Table extends CallTable> {
  private readonly pending = new Map<number, (reply: z.infer<typeof Reply>) => void>();
  private calls = 0;
  private isClosed = false;

  constructor(
    private readonly table: Table,
    private readonly socket: Channel,
    private readonly closedMessage: string,
    onEvent: (event: unknown) => void = () => {},
  ) {
    socket.onMessage = (message) => {
      const reply = Reply.safeParse(message).data;
      if (reply) this.pending.get(reply.reply)?.(reply);
      else onEvent(message);
    };
    void socket.closed.then(() => {
      this.isClosed = true;
      for (const [reply, settle] of this.pending) settle({ reply, error: closedMessage });
    });
  }

  async call<Name extends keyof Table & string>(
    name: Name,
    input: z.input<Table[Name]['input']>,
  ): Promise<z.output<Table[Name]['output']>> {
    if (this.isClosed) throw new Error(this.closedMessage);
    const call = ++this.calls;
    const reply = await new Promise<z.infer<typeof Reply>>((resolve) => {
      this.pending.set(call, resolve);
      this.socket.send({ call, name, input });
    });
    this.pending.delete(call);
    if (reply.error !== undefined) throw reply.usage ? new UsageError(reply.error) : new Error(reply.error);
    return this.table[name]?.output.parse(reply.value) as z.output<Table[Name]['output']>;
  }
}
