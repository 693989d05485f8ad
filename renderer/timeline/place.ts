// Where each session's Timeline was left. It is this viewer's own, and outlasts a restart.
import { z } from 'zod';
import { keepText, keptValue } from '../base/kept-text';

const KEPT = 'timeline-places';
const SESSIONS_KEPT = 100;

const Place = z.object({
  /** The session's conversation when it was left. After a `/clear` the Timeline goes on to the new one. */
  presentId: z.string().optional(),
  conversationId: z.string().optional(),
  /** The turn at the top, and how many pixels of it are above the edge. With none, it follows the end. */
  top: z.object({ at: z.number(), offset: z.number() }).optional(),
  /** The keys of what the user has unfolded. */
  unfolded: z.array(z.string()),
});
export type Place = z.infer<typeof Place>;

const places = new Map(keptValue(KEPT, z.array(z.tuple([z.string(), Place]))));

export function placeIn(sessionId: string, presentId: string | undefined): Place {
  const place = places.get(sessionId);
  return place && place.presentId === presentId ? place : { presentId, unfolded: [] };
}

export function keepPlace(sessionId: string, place: Place): void {
  places.delete(sessionId);
  places.set(sessionId, place);
  keepText(KEPT, JSON.stringify([...places].slice(-SESSIONS_KEPT)));
}
