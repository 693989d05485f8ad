// The inputs and outputs that many requests have in common.
import { z } from 'zod';
import { Id } from './ids';
import { PageRef } from './page';

export const nothing = z.void();
export const session = z.object({ id: z.string() });
export const run = z.object({ id: Id });
export const revision = z.object({ page: PageRef, revision: z.int() });
/** With `since`, what has changed since that revision is marked. */
export const comparison = revision.extend({ since: z.int().optional(), mayBeFirstScreen: z.boolean().optional() });
export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'expected bytes');
/** For a request that opens a tab: the viewer that is to show it. With none, the tab opens behind. */
export const shownTo = { viewer: z.string().optional() };
