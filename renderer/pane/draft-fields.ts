import type { Draft } from '@shared/answering';
import type { Fields } from '@shared/page';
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

/** The values that the page has no place for, and that the user has not since replaced or discarded. */
export function stillUnplaced({ fields }: Draft, unplaced: Fields): [key: string, values: string[]][] {
  return Object.entries(unplaced)
    .map(([key, values]): [string, string[]] => [
      key,
      [lookUp(fields, key) ?? []].flat().filter((value) => [values].flat().includes(value)),
    ])
    .filter(([, values]) => values.length > 0);
}

/** The draft's fields without those values. One that the page still has keeps what it now shows, so no default returns. */
export function fieldsWithout(draft: Draft, unplaced: Fields, shown: Fields): Fields {
  const keys = stillUnplaced(draft, unplaced).map(([key]) => key);
  const entries = Object.entries(draft.fields).flatMap(([key, value]) => {
    const kept = keys.includes(key) ? lookUp(shown, key) : value;
    return kept === undefined ? [] : [[key, kept]];
  });
  return Object.fromEntries(entries);
}

/** Whether the answer holds a value that the user did not enter for it, such as a preselected choice. */
export function hasUntouchedValues({ fields }: Draft, answer: Fields): boolean {
  return Object.entries(answer).some(([key, value]) => value.length > 0 && !Object.hasOwn(fields, key));
}
