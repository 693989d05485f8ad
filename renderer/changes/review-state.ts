import { type ChangesComment, commentsOn } from '@shared/answering';
import { type ChangedFile, type Changes, type Diff, type Position, viewedKey } from '@shared/review';
import type { PlacedThread, ReviewersView } from '@shared/reviewers';
import type { AnswerState } from '../answering/answer-controller';
import type { Reading } from './kept-reading';

/** How many of the reviewers' comments on the whole stand above the first file. The list has them all. */
const LATEST_ON_THE_WHOLE = 2;

/** What the user has typed under a reviewer's thread, with the key that it will be posted by. */
export interface TypedReply {
  key: string;
  text: string;
}

export interface OfChanges extends Omit<Reading, 'top'> {
  changes?: Omit<Changes, 'diff'>;
  diff?: Diff;
  /** Why nothing can be shown. */
  failure?: string;
  /** The id of the comment that the user has gone to by key, until its first button has the keyboard. */
  visited?: string;
  isFetching?: boolean;
  /** What has been written on the checkout's pull request. */
  onForge?: ReviewersView;
  /** These two are by the id of a reviewer's thread. `posts` has how its last reply or resolution is getting on. */
  replies: Record<string, TypedReply>;
  posts: Record<string, { isUnderWay?: boolean; failure?: string } | undefined>;
  /** The ids of the reviewers' folded threads that the user has opened. */
  unfolded: string[];
  /** The id of the reviewer's thread whose reply box has the keyboard, even if it has been scrolled away. */
  replying?: string;
}

export type ReviewState = AnswerState & OfChanges;

const viewedSets = new WeakMap<string[], Set<string>>();

export function isViewed(viewed: string[] | undefined, file: ChangedFile): boolean {
  if (!viewed) return false;
  const keys = viewedSets.get(viewed) ?? new Set(viewed);
  viewedSets.set(viewed, keys);
  return keys.has(viewedKey(file));
}

export function describeLines({
  file,
  line,
  endLine = line,
  side,
}: Pick<ChangesComment, 'file' | 'line' | 'endLine' | 'side'>): string {
  if (!line) return file ? 'this file' : 'the whole';
  return `${side === 'old' ? 'removed ' : ''}${line === endLine ? `line ${line}` : `lines ${line}–${endLine}`}`;
}

/** A comment that was made a moment ago stands where it was made, until the core has placed it. */
function ownPositionOf(
  { file, line, endLine = line, side = 'new' }: ChangesComment,
  diff: Diff | undefined,
): Position | undefined {
  const renamed = side === 'old' ? diff?.files.find(({ oldPath }) => oldPath === file)?.path : undefined;
  return file === undefined ? undefined : { file: renamed ?? file, line: endLine, side, excerpt: [] };
}

/** The reviewers' threads that stand among the changes. A reply whose thread has gone stands on the whole, so as not to be lost. */
function reviewersPositionsOf({ onForge, replies, unfolded }: ReviewState): [string, Position | undefined][] {
  const { threads } = onForge ?? {};
  if (!threads) return [];
  const latest = threads.filter(({ position, isResolved }) => !position && !isResolved).slice(-LATEST_ON_THE_WHOLE);
  const isShown = (thread: PlacedThread): boolean =>
    thread.id in replies ||
    unfolded.includes(thread.id) ||
    (thread.position ? !thread.isResolved : latest.includes(thread));
  const orphans = Object.keys(replies).filter((id) => !threads.some((thread) => thread.id === id));
  return [
    ...threads.filter(isShown).map(({ id, position }): [string, Position | undefined] => [id, position]),
    ...orphans.map((id): [string, undefined] => [id, undefined]),
  ];
}

/** Every open thread, finding and draft comment by its id. One with no place is about the whole. */
export function positionsOf(state: ReviewState): [id: string, position: Position | undefined][] {
  const { changes, draft, diff } = state;
  const { threads = [], findings = [], positions = {} } = changes ?? {};
  const open = threads.filter(({ isResolved }) => !isResolved);
  // A reply is shown in its thread.
  const comments = [...findings, ...commentsOn(draft, 'changes')].filter(
    ({ threadId }) => !open.some(({ id }) => id === threadId),
  );
  return [
    ...reviewersPositionsOf(state),
    ...open.map(({ id }): [string, Position | undefined] => [id, positions[id]]),
    ...comments.map((comment): [string, Position | undefined] => [
      comment.id,
      positions[comment.id] ?? ownPositionOf(comment, diff),
    ]),
  ];
}
