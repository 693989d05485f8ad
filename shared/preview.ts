import { z } from 'zod';
import { Folder } from './ids';
import { AnswerComment, PreviewError, Rect } from './page';

/** Node and the DOM both have it, and this folder may name neither. */
declare const URL: { parse(text: string): { protocol: string; hostname: string; href: string } | null };

const ADDRESS_CHARACTERS = 4096;
/** Chromium finds all of these without asking the network. */
const LOOPBACK = /^((.+\.)?localhost|127\.0\.0\.1|\[::1\])$/;
export const LOOPBACK_PATTERNS = ['localhost', '*.localhost', '127.0.0.1', '::1'];

export function isLoopback(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && /^https?:$/.test(url.protocol) && LOOPBACK.test(url.hostname);
}

/** As a server prints it or a person types it, even a bare port. Throws if it is not on this machine's loopback. */
export function previewAddress(written: string): string {
  const text = written.trim().replace(/^:?(?=\d{2,5}(\/|$))/, 'localhost:');
  const url =
    text.length <= ADDRESS_CHARACTERS && URL.parse(/^[a-z][\w+.-]*:(?!\d)/i.test(text) ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error(`"${written.slice(0, 200)}" is not a web address. Give one such as http://localhost:5173.`);
  // A server that listens everywhere says so in the address that it prints.
  if (url.hostname === '0.0.0.0' || url.hostname === '[::]') url.hostname = 'localhost';
  if (!isLoopback(url.href))
    throw new Error(`${url.hostname} is not a loopback address. A preview opens only localhost, 127.0.0.1 and [::1].`);
  return url.href;
}

/** A checkout's preview, as one of its sessions shows it. Nothing is requested from `offered` until the user has agreed. */
export const TabPreview = z.object({
  url: z.string().optional(),
  offered: z.string().optional(),
  reloadCount: z.int().default(0),
  showCount: z.int().default(0),
  /** The folder of the workspace or task whose cookies it has, and the origins that the user has opened for that. */
  scope: Folder,
  origins: z.array(z.string()),
  hasDraft: z.boolean(),
  /** The id of the answer whose pictures of before and after the user is done with. */
  dismissed: z.string().optional(),
});
export type TabPreview = z.infer<typeof TabPreview>;

/** An element, or a region that is measured from an element's top left. */
export const Spot = AnswerComment.pick({ selector: true, quote: true, region: true });
export type Spot = z.infer<typeof Spot>;

/** Where a spot is now, in the view's own pixels. A page supplies this, so each part has a bound. */
export const Found = Spot.extend({ selector: z.string().max(2000), quote: z.string().max(1000), rect: Rect });
export type Found = z.infer<typeof Found>;

/** What to look for: the element at a point, the one around a rectangle, or one that is next to another. */
export const Seek = z.union([
  z.object({ at: Rect }),
  z.object({ from: z.string().optional(), step: z.enum(['next', 'previous', 'out']) }),
]);
export type Seek = z.infer<typeof Seek>;

export const Pin = Spot.extend({ url: z.string() });
export type Pin = z.infer<typeof Pin>;

/** What a preview waits to hear from the user. */
export const PreviewQuestion = z.object({
  id: z.int(),
  kind: z.enum(['alert', 'confirm', 'sign-in', 'other-site', 'resend']),
  origin: z.string(),
  /** A script's words, a sign-in's realm, or the whole address on the other site. */
  text: z.string(),
  /** The keyboard was in the preview when it asked. */
  takesKeyboard: z.boolean(),
});
export type PreviewQuestion = z.infer<typeof PreviewQuestion>;

/** The name and password are empty but for a sign-in. */
export const PreviewReply = z.object({ isAccepted: z.boolean(), name: z.string(), password: z.string() });
export type PreviewReply = z.infer<typeof PreviewReply>;

export const ViewStatus = z.object({
  condition: z.enum(['loading', 'shown', 'down', 'hung', 'crashed', 'closed']),
  /** Why it is down. */
  cause: z.string().optional(),
  /** Says why the last link, pop-up or download was refused. */
  note: z.string().optional(),
  question: PreviewQuestion.optional(),
  /** What is on show in the app's place: a pop-up, another site, or both. */
  detour: z.object({ url: z.string(), isPopUp: z.boolean(), isOtherSite: z.boolean() }).optional(),
  canGoBack: z.boolean(),
  errors: z.array(PreviewError),
});
export type ViewStatus = z.infer<typeof ViewStatus>;
