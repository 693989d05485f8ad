import type { CodeViewLineSelection } from '@pierre/diffs';
import { type ChangesComment, commentsOn } from '@shared/answering';
import { type ChangedFile, type Changes, type Diff, type Position, type Scope, viewedKey } from '@shared/review';
import type { AnswerState } from '../answering/answer-controller';

export interface OfChanges {
  /** The one that the user chose. */
  scope?: Scope;
  changes?: Omit<Changes, 'diff'>;
  diff?: Diff;
  /** Why nothing can be shown. */
  failure?: string;
  /** The files that the user has folded or unfolded, by `viewedKey`. */
  folds: Record<string, boolean>;
  selection: CodeViewLineSelection | null;
  /** The path of the file that is being read. */
  current?: string;
  /** The id of the comment that the user has gone to by key, until its first button has the keyboard. */
  visited?: string;
  isFetching?: boolean;
}

export type ReviewState = AnswerState & OfChanges;

const viewedSets = new WeakMap<string[], Set<string>>();

export function isViewed(viewed: string[] | undefined, file: ChangedFile): boolean {
  if (!viewed) return false;
  const keys = viewedSets.get(viewed) ?? new Set(viewed);
  viewedSets.set(viewed, keys);
  return keys.has(viewedKey(file));
}

/** A comment that was made a moment ago stands where it was made, until the core has placed it. */
function ownPositionOf(
  { file, line, endLine = line, side = 'new' }: ChangesComment,
  diff: Diff | undefined,
): Position | undefined {
  const renamed = side === 'old' ? diff?.files.find(({ oldPath }) => oldPath === file)?.path : undefined;
  return file === undefined ? undefined : { file: renamed ?? file, line: endLine, side, excerpt: [] };
}

/** Every open thread, finding and draft comment by its id. One with no place is about the whole. */
export function positionsOf({
  changes,
  draft,
  diff,
}: Pick<ReviewState, 'changes' | 'draft' | 'diff'>): [id: string, position: Position | undefined][] {
  const { threads = [], findings = [], positions = {} } = changes ?? {};
  const open = threads.filter(({ isResolved }) => !isResolved);
  // A reply is shown in its thread.
  const comments = [...findings, ...commentsOn(draft, 'changes')].filter(
    ({ threadId }) => !open.some(({ id }) => id === threadId),
  );
  return [
    ...open.map(({ id }): [string, Position | undefined] => [id, positions[id]]),
    ...comments.map((comment): [string, Position | undefined] => [
      comment.id,
      positions[comment.id] ?? ownPositionOf(comment, diff),
    ]),
  ];
}
