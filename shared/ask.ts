import { z } from 'zod';
import { Id } from './ids';
import { PageRef } from './page';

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

/** An ask that is open now. Its details can be large, and are asked for by whoever shows them. */
export const OpenAsk = AskSummary.extend({
  id: z.string(),
  choices: z.array(Choice),
  /** A lone question that one click or one line answers: its options, and the names of its page's fields. */
  short: z
    .object({
      field: z.string(),
      otherField: z.string().optional(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
    })
    .optional(),
  /** Where a plan or question is shown. */
  shownAs: z.object({ page: PageRef, revision: z.int() }).optional(),
});
export type OpenAsk = z.infer<typeof OpenAsk>;

/** The `action` of an answer to a plan. */
export const PLAN_ACTIONS = { approve: 'approve', requestChanges: 'request-changes' } as const;
