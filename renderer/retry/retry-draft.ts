// What the user has changed in the dialog outlasts a stray Escape, a failed start and a restart.
import { z } from 'zod';
import { keepText, keptValue } from '../base/kept-text';

const KEPT_DRAFTS = 'retry-drafts';
const MOST_DRAFTS = 20;

/** A field that the user has not touched is absent. */
const RetryDraft = z.object({ prompt: z.string().optional(), branch: z.string().optional() });
export type RetryDraft = z.infer<typeof RetryDraft>;

/** By turn, the last edited first. */
function drafts(): [string, RetryDraft][] {
  return keptValue(KEPT_DRAFTS, z.array(z.tuple([z.string(), RetryDraft]))) ?? [];
}

export function draftOf(turnKey: string): RetryDraft {
  return new Map(drafts()).get(turnKey) ?? {};
}

/** With no draft, the turn's is forgotten. */
export function keepDraft(turnKey: string, draft?: RetryDraft): void {
  const others = drafts().filter(([key]) => key !== turnKey);
  keepText(KEPT_DRAFTS, JSON.stringify([...(draft ? [[turnKey, draft]] : []), ...others].slice(0, MOST_DRAFTS)));
}
