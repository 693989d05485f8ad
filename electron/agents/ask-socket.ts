// How a hook or plugin gets the user's answer. It connects to the core and waits to be called, so there is no file in
// which an agent's command could write an answer, and no socket to which it could send one.
import type { Server } from 'node:net';
import { z } from 'zod';
import { logError } from '../system/files/log';
import type { Home } from '../system/home/home';
import { connectTo, listenOn } from '../system/home/sockets';
import { serveCalls } from '../system/link/calls';
import type { FrameSocket } from '../system/link/frame-socket';
import { Link } from '../system/link/link';
import { keepTrying } from '../system/link/reconnect';
import { AskClosedError } from './ask';

const CALL_MS = 10_000;

/** `request` is in the agent's own shape. `at` is when it was made, by `machineTime`. */
const Offered = z.object({ id: z.string().max(200), at: z.number(), request: z.unknown() });
type Offered = z.infer<typeof Offered>;

/** A hook or plugin goes on running through an upgrade, so these may gain parts and never lose one. */
const offerCalls = {
  describe: { input: z.void(), output: Offered },
  /** Null lets the request go unanswered. Gives whether the agent took the reply. */
  settle: { input: z.unknown(), output: z.boolean() },
};

interface SessionAddress {
  home: Home;
  sessionId: string;
}

/**
 * Offers a request to the core, and to each later one, until it is settled or `signal` aborts.
 * With no `settle` it only tells of the request, and returns once it has.
 */
export async function offerAsk(
  { home, sessionId }: SessionAddress,
  offered: Offered,
  signal: AbortSignal,
  settle?: (reply: unknown) => Promise<boolean>,
): Promise<void> {
  let isDone = false;
  await keepTrying(async () => {
    const socket = await connectTo(home, `ask-${sessionId}`).catch(() => undefined);
    if (!socket) return undefined;
    let isSettling = false;
    // A reply closes the dialog, which aborts the signal. The core must still hear that the reply was taken.
    const withdraw = (): void => void (isSettling || socket.close());
    signal.addEventListener('abort', withdraw);
    serveCalls(socket, offerCalls, {
      describe() {
        isDone = !settle;
        return offered;
      },
      settle(reply) {
        [isDone, isSettling] = [true, true];
        return settle?.(reply) ?? false;
      },
    });
    if (signal.aborted) withdraw();
    await socket.closed;
    signal.removeEventListener('abort', withdraw);
    return isDone || undefined;
  }, signal);
}

export interface Offer extends Offered {
  /** Throws if the agent did not take it. */
  reply(reply: object): Promise<void>;
  release(): void;
  withdrawn: Promise<void>;
}

/** Takes one session's offers. Gives the function that stops, after which they wait for the next taker. */
export function takeOffers({ home, sessionId }: SessionAddress, take: (offer: Offer) => void): () => void {
  const sockets = new Set<FrameSocket>();
  const stopped = new AbortController();
  const accept = async (socket: FrameSocket): Promise<void> => {
    sockets.add(socket);
    void socket.closed.then(() => sockets.delete(socket));
    const link = new Link(offerCalls, socket, { peer: 'The agent', deadlineMs: CALL_MS });
    const settle = (reply: object | null): Promise<boolean> =>
      link
        .call('settle', reply)
        .catch(() => false)
        .finally(() => link.close());
    take({
      ...(await link.call('describe', undefined)),
      async reply(reply) {
        if (!(await settle(reply))) throw new AskClosedError();
      },
      release: () => void settle(null),
      withdrawn: socket.closed,
    });
  };
  // The last watcher of this session may not have let go of the socket yet.
  const listen = (): Promise<Server | undefined> =>
    listenOn(home, `ask-${sessionId}`, (socket) => void accept(socket).catch(() => socket.close())).catch(
      () => undefined,
    );
  const listening = keepTrying(listen, stopped.signal);
  return () => {
    stopped.abort();
    listening
      .then((server) => {
        server?.close();
        for (const socket of sockets) socket.close();
      })
      .catch(logError);
  };
}
