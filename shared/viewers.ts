// A viewer is one window or one phone. It owns its view, and tells the core only what it is looking at.
import { z } from 'zod';
import { Folder, Id } from './ids';

/** The viewer that `recto` names when it is run outside any session: whichever window that computer has. */
export const FOR_THE_WINDOW = 'command';

/** A workspace with no session has only a `workspace`. */
export const Front = z.object({ id: Id.optional(), workspace: Folder.optional() });
export type Front = z.infer<typeof Front>;

export const Look = Front.extend({
  viewer: z.string().max(200),
  /** The user can see the front tab now, so what happens there needs no alert. */
  isWatching: z.boolean(),
  /** Grows when the user chooses a tab, even the one that is in front. */
  visits: z.int().default(0),
});
export type Look = z.infer<typeof Look>;

/** Who is to go to a tab: the viewer that asked for it, or those that have the tab `inPlaceOf` in front. */
export const Audience = z.object({ viewer: z.string().optional(), inPlaceOf: Id.optional() });
export type Audience = z.infer<typeof Audience>;

export const Invitation = Front.extend(Audience.shape);
export type Invitation = z.infer<typeof Invitation>;
