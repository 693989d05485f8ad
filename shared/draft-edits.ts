// A draft is changed by edits and never saved whole, so that two viewers keep each other's work.
import { z } from 'zod';
import { Comment, Draft, DraftImage, type Outgoing } from './answering';
import { Refusal } from './errors';
import { bytesOf, formatBytes, LIMITS } from './limits';
import { Fields } from './page';

/** With no `value`, the field, comment or image is removed. `was` is the text that the editor had before. */
export const Edit = z.discriminatedUnion('part', [
  z.object({ part: z.literal('text'), was: z.string(), value: z.string() }),
  z.object({ part: z.literal('fields'), key: z.string(), value: Fields.valueType.optional() }),
  z.object({ part: z.literal('comments'), key: z.string(), value: Comment.optional() }),
  z.object({ part: z.literal('images'), key: z.string(), value: DraftImage.optional() }),
]);
export type Edit = z.infer<typeof Edit>;

const LISTS = ['fields', 'comments', 'images'] as const;

function byKey({ fields, comments, images }: Draft): Record<(typeof LISTS)[number], Map<string, unknown>> {
  return {
    fields: new Map(Object.entries(fields)),
    comments: new Map(comments.map((comment) => [comment.id, comment])),
    images: new Map(images.map((image) => [image.path, image])),
  };
}

function isSame(one: unknown, other: unknown): boolean {
  return one === other || JSON.stringify(one) === JSON.stringify(other);
}

export function editsBetween(before: Draft, after: Draft): Edit[] {
  const [old, now] = [byKey(before), byKey(after)];
  const edits = LISTS.flatMap((part) =>
    [...new Set([...old[part].keys(), ...now[part].keys()])]
      .filter((key) => !isSame(old[part].get(key), now[part].get(key)))
      .map((key) => ({ part, key, value: now[part].get(key) }) as Edit),
  );
  return before.text === after.text ? edits : [...edits, { part: 'text', was: before.text, value: after.text }];
}

/** If another viewer has written in the reply meanwhile, both texts are kept. */
function withText(text: string, was: string, value: string): string {
  if (text === was || value.startsWith(text)) return value;
  if (was && text.includes(was)) return text.replace(was, () => value);
  return [text, value].filter(Boolean).join('\n');
}

export function applyEdits(draft: Draft, edits: Edit[]): Draft {
  const parts = byKey(draft);
  let { text } = draft;
  for (const edit of edits) {
    if (edit.part === 'text') text = withText(text, edit.was, edit.value);
    else if (edit.value === undefined) parts[edit.part].delete(edit.key);
    else parts[edit.part].set(edit.key, edit.value);
  }
  const [comments, images] = [[...parts.comments.values()], [...parts.images.values()]];
  return { ...draft, text, fields: Object.fromEntries(parts.fields), comments, images } as Draft;
}

/** Fewer edits with the same effect as one editor's `earlier` and then `later`. */
export function joinEdits(earlier: Edit[], later: Edit[]): Edit[] {
  const joined = new Map<string, Edit>();
  for (const edit of [...earlier, ...later]) {
    const key = edit.part === 'text' ? edit.part : `${edit.part} ${edit.key}`;
    const first = joined.get(key);
    joined.set(key, edit.part === 'text' && first?.part === 'text' ? { ...edit, was: first.was } : edit);
  }
  return [...joined.values()];
}

/** Only what went leaves the draft: not another form's fields, nor what was written or changed meanwhile. */
export function afterSending(draft: Draft, { target, draft: sent }: Outgoing): Draft {
  const page = target.kind === 'page' ? target : undefined;
  const [went, now] = [byKey(sent), byKey(draft)];
  const removals = editsBetween(sent, Draft.parse({})).filter((edit) => {
    if (edit.part === 'text') return true;
    if (edit.part === 'comments')
      return (
        (now.comments.get(edit.key) as Comment | undefined)?.text === (went.comments.get(edit.key) as Comment).text
      );
    const isCovered = edit.part === 'images' || Object.hasOwn(page?.covered ?? {}, edit.key);
    return isCovered && isSame(now[edit.part].get(edit.key), went[edit.part].get(edit.key));
  });
  const earlier = draft.sent?.revision === page?.revision ? draft.sent?.fields : undefined;
  const form = page && { revision: page.revision, fields: { ...earlier, ...page.covered } };
  return { ...applyEdits(draft, removals), sent: form };
}

/** Throws a refusal that names the limit. A draft is held to the limits of the answer that it will be. */
export function checkSize(what: 'answer' | 'draft', said: { fields: Fields }): void {
  const fields = Object.entries(said.fields);
  if (fields.length > LIMITS.answerFields)
    throw new Refusal(`This ${what} has ${fields.length} fields, over the limit of ${LIMITS.answerFields}.`);
  for (const [name, value] of fields) {
    const longest = Math.max(0, ...[value].flat().map((text) => [...text].length));
    if (longest <= LIMITS.fieldCharacters) continue;
    const [length, limit] = [longest, LIMITS.fieldCharacters].map((count) => count.toLocaleString('en'));
    throw new Refusal(`The field "${name.slice(0, 100)}" has ${length} characters, over the limit of ${limit}.`);
  }
  const bytes = bytesOf(JSON.stringify(said));
  if (bytes > LIMITS.answerBytes)
    throw new Refusal(`This ${what} is ${formatBytes(bytes)}, over the limit of ${formatBytes(LIMITS.answerBytes)}.`);
}

/** A draft that is past a limit already may still be made smaller. */
export function checkGrowth(before: Draft, after: Draft): void {
  if (JSON.stringify(after).length > JSON.stringify(before).length)
    checkSize('draft', { ...after, sent: undefined } as Draft);
}
