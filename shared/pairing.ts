// Pairing and removing phones. Only the window may ask these: an agent can run a command.
import { z } from 'zod';
import { request } from './calls';
import { nothing } from './request-parts';

/** Times are ISO 8601. */
export const PairedPhone = z.object({
  id: z.string(),
  name: z.string(),
  pairedAt: z.string(),
  lastUsedAt: z.string(),
  isConnected: z.boolean(),
});
export type PairedPhone = z.infer<typeof PairedPhone>;

export const Pairing = z.discriminatedUnion('step', [
  /** `address` holds the code too. */
  z.object({ step: z.literal('offered'), code: z.string(), address: z.string(), until: z.string() }),
  /** A phone has given the code, and shows these digits. */
  z.object({ step: z.literal('matching'), name: z.string(), digits: z.string() }),
  z.object({ step: z.literal('paired'), name: z.string() }),
  z.object({ step: z.literal('ended'), why: z.string() }),
]);
export type Pairing = z.infer<typeof Pairing>;

export const PhonesStatus = z.object({
  /** Absent unless Recto is listening. */
  origin: z.string().optional(),
  /** Why it is not, though it is turned on. */
  problem: z.string().optional(),
  /** Absent unless it is installed. `words` are the last that `tailscale serve` has printed. */
  tailscale: z.object({ words: z.string() }).optional(),
  phones: z.array(PairedPhone),
  pairing: Pairing.optional(),
});
export type PhonesStatus = z.infer<typeof PhonesStatus>;

export const pairingRequests = {
  'phones.status': request(nothing, PhonesStatus),
  /** Makes a new code, and ends any earlier pairing. */
  'phones.offer': request(nothing),
  /** `digits` are those that the window showed. */
  'phones.confirm': request(z.object({ digits: z.string() })),
  'phones.cancel': request(nothing),
  'phones.remove': request(z.object({ id: z.string() })),
};
