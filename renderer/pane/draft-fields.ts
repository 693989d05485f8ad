import type { Draft, Fields } from '@shared/page';
import { lookUp } from '../ui/look-up';

/** What the last answers to this revision said, which its form goes on showing. */
export function sentFields({ sent }: Draft, revision: number | undefined): Fields {
  return sent && sent.revision === revision ? sent.fields : {};
}

/** Merged, so that what was typed in a field that this revision lacks is not lost. */
export function fieldsAfterEdits(draft: Draft, revision: number | undefined, edited: Fields): Fields {
  const sent = sentFields(draft, revision);
  // A report can cross with the answer's reply, and would put what has just been sent back in the draft.
  const isUnsent = ([key, value]: [string, unknown]): boolean =>
    JSON.stringify(lookUp(sent, key)) !== JSON.stringify(value);
  return Object.fromEntries(Object.entries({ ...draft.fields, ...edited }).filter(isUnsent));
}
