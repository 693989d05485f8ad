import { z } from 'zod';
import { Id } from './ids';
import { type Fields, PageRef } from './page';

export const AskKind = z.enum(['plan', 'question', 'permission']);
export type AskKind = z.infer<typeof AskKind>;

/** A way of saying yes that the agent's own dialog offers, in its words: a plan's mode, or a lasting allowance. */
export const Choice = z.object({ id: z.string(), label: z.string(), effect: z.string().optional() });
export type Choice = z.infer<typeof Choice>;

/** One part of what a permission is for. It is only ever shown as text. */
export const Detail = z.object({
  label: z.string().optional(),
  text: z.string(),
  style: z.enum(['words', 'code', 'diff']),
});
export type Detail = z.infer<typeof Detail>;

/** One row of `recto asks --json`. */
export const AskSummary = z.object({ sessionId: Id, kind: AskKind, title: z.string(), answerable: z.boolean() });
export type AskSummary = z.infer<typeof AskSummary>;

/** One question of an ask, with the names of its fields on the ask's page. */
export const FormQuestion = z.object({
  text: z.string(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
  isMultiple: z.boolean(),
  field: z.string(),
  /** Absent if it takes only its options. */
  otherField: z.string().optional(),
});
export type FormQuestion = z.infer<typeof FormQuestion>;

/** What a permission is for, as it stands now. Allowing it names the `digest`, and is refused if that has changed. */
export const AskDetails = z.object({
  /** The tool and its effect, in a few words: "Run a command", "Overwrite a file". */
  heading: z.string().optional(),
  details: z.array(Detail),
  digest: z.string(),
  /** The details say why it cannot be allowed as things are. */
  canOnlyBeDenied: z.boolean().optional(),
});
export type AskDetails = z.infer<typeof AskDetails>;

/** An ask that is open now. Its details can be large, and are asked for by whoever shows them. */
export const OpenAsk = AskSummary.extend({
  id: z.string(),
  choices: z.array(Choice),
  questions: z.array(FormQuestion).optional(),
  /** How many of its agent's other requests a denial of this one refuses too. */
  alsoRefuses: z.int().optional(),
  /** The user has requested changes to this plan, and its dialog is still open in the terminal. */
  wasSentBack: z.boolean().optional(),
  /** Where a plan or question is shown. */
  shownAs: z.object({ page: PageRef, revision: z.int() }).optional(),
});
export type OpenAsk = z.infer<typeof OpenAsk>;

/** The `action` of an answer to a plan. */
export const PLAN_ACTIONS = { approve: 'approve', requestChanges: 'request-changes' } as const;

/** The options that were chosen, and the user's own words. */
export function answersTo({ field, otherField = '' }: FormQuestion, fields: Fields): string[] {
  const given = new Map(Object.entries(fields));
  return [given.get(field) ?? [], given.get(otherField) ?? []].flat().filter((text) => text.trim());
}
