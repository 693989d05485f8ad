import { z } from 'zod';
import { Fields } from './page';

/** From a page's frame to the window. A page with scripts can forge any of these. */
export const FromFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  /** All the page's fields now, and those that the user has changed. */
  z.object({ type: z.literal('fields'), fields: Fields, edited: Fields }),
  z.object({ type: z.literal('submit'), fields: Fields, action: z.string().nullable() }),
  /** The reply to `validate`. */
  z.object({ type: z.literal('validated'), isValid: z.boolean() }),
  z.object({ type: z.literal('scroll'), y: z.number() }),
  z.object({ type: z.literal('link'), url: z.string() }),
]);
export type FromFrame = z.infer<typeof FromFrame>;

/** From the window to a page's frame. */
export type ToFrame =
  { type: 'restore'; fields: Fields; edited: string[]; scrollY: number } | { type: 'validate' } | { type: 'sent' };
