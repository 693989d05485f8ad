import { UsageError } from '@shared/errors';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { serveCalls } from './calls';
import { Link, NoReplyError } from './link';

const TABLE = {
  double: { input: z.number(), output: z.number() },
  hang: { input: z.void(), output: z.void() },
  wait: { input: z.void(), output: z.void(), seconds: Number.POSITIVE_INFINITY },
};

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A link to a peer that can be stalled, when what is sent to it waits as it would in a socket. */
function connected(options = {}) {
  const closed = Promise.withResolvers();
  const peer = { backlog: undefined, silences: [] };
  const near = {
    closed: closed.promise,
    close: closed.resolve,
    send: (message) => peer.backlog?.push(message) ?? far.onMessage(message),
  };
  const far = { send: (message) => queueMicrotask(() => near.onMessage(message)) };
  const never = () => new Promise(() => {});
  serveCalls(far, TABLE, { double: (number) => number * 2, hang: never, wait: never });
  const onSilence = (isSilent) => peer.silences.push(isSilent);
  const link = new Link(TABLE, near, {
    peer: 'The peer',
    deadlineMs: 10_000,
    heartbeatMs: 1000,
    onSilence,
    ...options,
  });
  const wake = () => {
    const { backlog } = peer;
    peer.backlog = undefined;
    backlog.forEach((message) => void far.onMessage(message));
  };
  return { link, far, peer, wake, stall: () => (peer.backlog = []) };
}

test('a call is checked against the table on the serving side', async () => {
  const { link } = connected();
  await link.greet();
  expect(await link.call('double', 21)).toBe(42);
  await expect(link.call('double', 'x')).rejects.toThrow(UsageError);
});

test('a call ends at its deadline though the peer is alive, unless its kind has none', async () => {
  const { link, peer } = connected();
  const outcomes = [];
  for (const name of ['hang', 'wait']) link.call(name).catch((error) => outcomes.push(`${name}: ${error.message}`));
  await vi.advanceTimersByTimeAsync(600_000);
  expect([outcomes, peer.silences]).toEqual([['hang: The peer did not answer within 10 seconds.'], []]);
});

test('when the heartbeat stops every call ends, and the link works again when it is back', async () => {
  const { link, peer, stall, wake } = connected();
  const waiting = link.call('wait').catch((error) => error);
  stall();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await waiting).toEqual(new NoReplyError('The peer is not answering.'));
  expect(peer.backlog, 'beats do not pile up').toHaveLength(1);
  wake();
  expect([await link.call('double', 1), peer.silences]).toEqual([2, [true, false]]);
});

test('a closed link ends its calls, and a peer of another version is refused', async () => {
  const { link, far } = connected();
  far.onMessage = ({ call }) => call && far.send({ reply: call, value: 99 });
  await expect(link.greet()).rejects.toThrow('from another version');
  far.onMessage = () => {};
  const waiting = link.call('wait');
  link.close();
  await expect(waiting).rejects.toThrow('closed the connection');
});
