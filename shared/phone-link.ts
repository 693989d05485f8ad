// What a phone and Recto say to each other: MessagePack, over one WebSocket.
import type { Operation } from 'fast-json-patch';
import { z } from 'zod';
import type { EventName } from './events';
import { bytes } from './request-parts';

export const LINK_PATH = '/link';
/** In the pairing address, the code follows this. A browser sends no fragment to the proxy. */
export const CODE_FRAGMENT = '#pair=';
export const KEY_ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' } as const;
/** How often a phone that is in use says that it is there. */
export const HEARTBEAT_MS = 25_000;

/** What a phone signs. With the origin in it, a proof that was given to another site is of no use here. */
export function statementOf(origin: string, challenge: string): string {
  return `recto phone ${origin} ${challenge}`;
}

/** A phone's first message. A phone is known by its key. */
export const Hello = z.object({
  publicKey: bytes,
  signature: bytes,
  pairing: z.object({ code: z.string().max(100), name: z.string().min(1).max(60) }).optional(),
});
export type Hello = z.infer<typeof Hello>;

/** Every later one. With no `call` it is a heartbeat. */
export const FromPhone = z.object({
  call: z
    .object({
      /** The same when it is asked again after a cut. */
      key: z.string().max(64),
      name: z.string().max(100),
      input: z.unknown().optional(),
      /** The earliest that it can have been made, by Recto's clock. */
      madeAt: z.number(),
    })
    .optional(),
});
export type Call = NonNullable<z.infer<typeof FromPhone>['call']>;

export type Outcome = { value?: unknown } | { error: string };

export interface Welcome {
  /** Differs after Recto has been started again, and so has forgotten what it carried out. */
  run: string;
  /** The path of the app's script, which differs in each build. */
  script: string;
  computer: string;
}

export type ToPhone =
  | { type: 'challenge'; challenge: string }
  /** The connection ends after this. With no `why`, the phone has given no code, and is not paired. */
  | { type: 'refused'; why?: string }
  | { type: 'digits'; digits: string }
  | ({ type: 'welcome'; now: number } & Welcome)
  /** From the state that this connection last told of, or else from nothing. */
  | { type: 'state'; patch: Operation[] }
  | { type: 'event'; name: EventName; payload?: unknown }
  | { type: 'reply'; now: number; key: string; outcome: Outcome }
  | { type: 'heartbeat'; now: number };
