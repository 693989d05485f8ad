// The inputs, outputs and options that many requests have in common.
import { z } from 'zod';
import { AS_LONG_AS_IT_TAKES } from './calls';
import { Folder, Id } from './ids';
import { ConversationRef, PageRef } from './page';

export const nothing = z.void();
export const session = z.object({ id: z.string() });
export const run = z.object({ id: Id });
export const revision = z.object({ page: PageRef, revision: z.int() });
/** With `since`, what has changed since that revision is marked. */
export const comparison = revision.extend({ since: z.int().optional(), mayBeFirstScreen: z.boolean().optional() });
export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'expected bytes');
/** For a request that opens a tab: the viewer that is to show it. With none, the tab opens behind. */
export const shownTo = { viewer: z.string().optional() };

/** A little more than git itself is given. */
export const GIT_SECONDS = 360;
export const command = { askers: 'viewers and commands' } as const;
export const app = { askers: 'app' } as const;
export const bulk = { lane: 'bulk' } as const;
export const skipped = { away: 'skipped' } as const;
export const handled = { away: 'handled' } as const;
export const unhurried = { seconds: AS_LONG_AS_IT_TAKES };

export const directory = z.object({ dir: Folder });
/** Any folder on a machine. With none, this machine. */
export const machine = directory.partial();
export const page = z.object({ page: PageRef });
export const conversation = z.object({ conversation: ConversationRef });
