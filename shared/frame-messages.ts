import { z } from 'zod';
import { Fields, type Followed, PageAnchor } from './page';
import { COPIED_CHARACTERS } from './page-notes';

/** Where something is in the frame's viewport. */
const span = { top: z.number(), bottom: z.number() };

/** Where the keyboard is in a page: the field's key, which of its controls, and what is selected there. */
const Caret = z.object({ key: z.string(), control: z.int(), start: z.int().nullable(), end: z.int().nullable() });
export type Caret = z.infer<typeof Caret>;

/** From a page's frame to the window. A page with scripts can forge any of these. */
export const FromFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({
    type: z.literal('fields'),
    /** What would be sent now. */
    answer: Fields,
    /** The same fields by their draft keys, empty ones included, so that they can be shown again as they were sent. */
    covered: Fields,
    /** The fields that the user has changed, in any form on the page. */
    edited: Fields,
  }),
  /** The draft's values that this revision has no place for. */
  z.object({ type: z.literal('unplaced'), fields: Fields }),
  z.object({ type: z.literal('caret'), caret: Caret.optional() }),
  z.object({ type: z.literal('submit'), action: z.string().nullable() }),
  z.object({ type: z.literal('validated'), isValid: z.boolean() }),
  z.object({ type: z.literal('comment'), anchor: PageAnchor, ...span }),
  z.object({ type: z.literal('pin'), index: z.int(), ...span }),
  /** The user wants to go on with the thread of this sent comment. */
  z.object({ type: z.literal('reply'), id: z.string(), ...span }),
  z.object({ type: z.literal('found'), index: z.int(), count: z.int() }),
  z.object({
    type: z.literal('outline'),
    headings: z.array(z.object({ level: z.int().min(1).max(6), text: z.string().max(200) })).max(500),
  }),
  /** Dropped on the page, and not on a field that takes them. */
  z.object({ type: z.literal('files'), files: z.array(z.unknown()) }),
  /** The first has no text, and only tells the key that the later ones must have. */
  z.object({ type: z.literal('copy'), key: z.string(), text: z.string().max(COPIED_CHARACTERS).optional() }),
  /** The keys for it were pressed outside any field. */
  z.object({ type: z.literal('paste') }),
  /** The user has scrolled, clicked, searched or pressed a key in the page. */
  z.object({ type: z.literal('touched') }),
  z.object({ type: z.literal('scroll'), y: z.number() }),
  z.object({ type: z.literal('link'), url: z.string() }),
  /** The pointer is on this, which may be a file's path. */
  z.object({ type: z.literal('path'), path: z.string() }),
  z.object({ type: z.literal('open-file'), path: z.string(), line: z.int().optional(), column: z.int().optional() }),
  z.object({ type: z.literal('error'), message: z.string() }),
  /** The page asked for something outside itself. */
  z.object({ type: z.literal('blocked'), url: z.string() }),
  z.object({ type: z.literal('escape') }),
  z.object({ type: z.literal('pong') }),
]);
export type FromFrame = z.infer<typeof FromFrame>;

/** A comment, as it stands in the page. */
export interface ShownComment {
  anchor: PageAnchor;
  /** What it quoted when it was made. */
  quote: string;
  /** Absent on a page with scripts, which could read it. */
  words?: string;
  /** The agent's replies to it, and the id that it was sent with. Both are absent on a page with scripts. */
  replies?: { by: string; text: string }[];
  id?: string;
  /** It goes on with the thread of the comment before it. */
  isFollowUp?: boolean;
  /** It is the last in a thread that the agent has replied in. */
  offersReply?: boolean;
  /** The comment's place in the draft. Absent once it is sent. */
  draftIndex?: number;
  /** The revision that it was made on, if that is not the one on show. */
  madeOn?: number;
  /** Absent if only the frame can tell. */
  fate?: Followed['fate'];
}

/** From the window to a page's frame. */
export type ToFrame =
  | { type: 'restore'; sent: Fields; draft: Fields; scrollY: number }
  /** `typed` is what the user typed while the page was loading. */
  | { type: 'caret'; caret: Caret; typed: string }
  | { type: 'validate' }
  /** A submit has been sent or cancelled. */
  | { type: 'settled'; sentKeys: string[] }
  | { type: 'pick'; on: boolean }
  | { type: 'comments'; comments: ShownComment[] }
  | { type: 'go-to-change'; step: -1 | 1 }
  | { type: 'go-to-heading'; index: number }
  | { type: 'reveal'; index: number }
  | { type: 'go-to-comment'; id: string }
  | { type: 'find'; text: string; step: -1 | 0 | 1 }
  | { type: 'file'; path: string; exists: boolean }
  | { type: 'ping' };
