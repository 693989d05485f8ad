// A merge request's discussions, as the REST API has them. GraphQL's lack the range of a comment on several lines.
import { ObjectId } from '@shared/ids';
import type { ReviewerThread } from '@shared/reviewers';
import { z } from 'zod';

const Line = z.object({ old_line: z.int().nullish(), new_line: z.int().nullish() });

const Position = Line.extend({
  head_sha: ObjectId.nullish(),
  old_path: z.string().nullish(),
  new_path: z.string().nullish(),
  line_range: z.object({ start: Line.nullish() }).nullish(),
});

export const Discussion = z.object({
  id: z.string(),
  notes: z.array(
    z.object({
      id: z.int(),
      body: z.string(),
      author: z.object({ username: z.string() }).nullish(),
      created_at: z.string(),
      /** GitLab's own, such as "added 1 commit". */
      system: z.boolean(),
      resolvable: z.boolean(),
      resolved: z.boolean().nullish(),
      position: Position.nullish(),
    }),
  ),
});

/** A position is the last line of a range. An unchanged line has a number on both sides, and a whole file on neither. */
function spotOf(position: z.infer<typeof Position>): Partial<ReviewerThread> {
  const inFile = { file: position.new_path ?? position.old_path ?? undefined, commit: position.head_sha ?? undefined };
  const side = position.new_line ? 'new' : 'old';
  const last = position[`${side}_line`];
  if (!last) return inFile;
  const first = position.line_range?.start?.[`${side}_line`];
  return { ...inFile, side, ...(first && first < last ? { line: first, endLine: last } : { line: last }) };
}

/** Undefined if no person wrote in it. `url` is the merge request's. */
export function threadOf({ id, notes }: z.infer<typeof Discussion>, url: string): ReviewerThread | undefined {
  const written = notes.filter(({ system }) => !system);
  const [first] = written;
  if (!first) return undefined;
  const resolvable = written.filter((note) => note.resolvable);
  return {
    id,
    ...(first.position && spotOf(first.position)),
    messages: written.map((note) => ({
      id: String(note.id),
      author: note.author?.username ?? 'ghost',
      text: note.body,
      at: note.created_at,
      url: `${url}#note_${note.id}`,
    })),
    isResolved: resolvable.length > 0 && resolvable.every(({ resolved }) => resolved),
    canResolve: resolvable.length > 0,
  };
}
