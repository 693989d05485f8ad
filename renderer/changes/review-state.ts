import type { CodeViewLineSelection } from '@pierre/diffs';
import {
  type ChangedFile,
  type Changes,
  type Diff,
  type Place,
  type ReviewComment,
  ReviewDraft,
  type Scope,
  viewedKey,
} from '@shared/review';
import { z } from 'zod';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { DraftState } from '../answering/draft-editor';

export interface ReviewState extends DraftState {
  draft: ReviewDraft;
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
  /** The id of the comment that is being written. */
  editing?: string;
  /** The id of the comment that the user has gone to by key, until its first button has the keyboard. */
  visited?: string;
  isSending: boolean;
  isFetching?: boolean;
}

export function firstState(): ReviewState {
  return {
    draft: ReviewDraft.parse({}),
    isDraftSaved: true,
    attaching: 0,
    folds: {},
    selection: null,
    isSending: false,
  };
}

const DiffLook = z.object({ isSplit: z.boolean().catch(true), ignoresWhitespace: z.boolean().catch(false) });
type DiffLook = z.infer<typeof DiffLook>;

/** How diffs are shown, for every tab. */
export const useDiffLook = create<DiffLook>()(
  persist((): DiffLook => DiffLook.parse({}), {
    name: 'changes',
    merge: (stored, initial) => DiffLook.catch(initial).parse(stored),
  }),
);

export function toggleLook(name: keyof DiffLook): void {
  useDiffLook.setState((look) => ({ [name]: !look[name] }));
}

const viewedSets = new WeakMap<string[], Set<string>>();

export function isViewed(viewed: string[] | undefined, file: ChangedFile): boolean {
  if (!viewed) return false;
  const keys = viewedSets.get(viewed) ?? new Set(viewed);
  viewedSets.set(viewed, keys);
  return keys.has(viewedKey(file));
}

/** A comment that was made a moment ago stands where it was made, until the core has placed it. */
function ownPlaceOf(
  { file, line, endLine = line, side = 'new' }: ReviewComment,
  diff: Diff | undefined,
): Place | undefined {
  const renamed = side === 'old' ? diff?.files.find(({ oldPath }) => oldPath === file)?.path : undefined;
  return file === undefined ? undefined : { file: renamed ?? file, line: endLine, side, excerpt: [] };
}

/** Every open thread, finding and draft comment by its id. One with no place is about the whole. */
export function placesOf({
  changes,
  draft,
  diff,
}: Pick<ReviewState, 'changes' | 'draft' | 'diff'>): [id: string, place: Place | undefined][] {
  const { threads = [], findings = [], places = {} } = changes ?? {};
  const open = threads.filter(({ isResolved }) => !isResolved);
  // A reply is shown in its thread.
  const comments = [...findings, ...draft.comments].filter(
    ({ image, threadId }) => !image && !open.some(({ id }) => id === threadId),
  );
  return [
    ...open.map(({ id }): [string, Place | undefined] => [id, places[id]]),
    ...comments.map(({ id = '', ...comment }): [string, Place | undefined] => [
      id,
      places[id] ?? ownPlaceOf(comment, diff),
    ]),
  ];
}
