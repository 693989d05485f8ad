import { commentsOn } from '@shared/answering';
import type { CommentLines, CommentSpot, ReadFile } from '@shared/browsing';
import { messageOf } from '@shared/errors';
import { createStore } from 'zustand';
import { request } from '../base/bridge';
import { changeSpot, type SpotInFiles, spotIn, useSpotsInFiles } from '../base/spot-in-files';
import type { ReviewController } from '../changes/review-controller';
import { positionsOf, type ReviewState } from '../changes/review-state';

const LOOK_MS = 1000;

/** One version of a file. */
export interface ShownFile extends ReadFile {
  path: string;
}

interface OpenFileState {
  file?: ShownFile;
  /** Where the review's comments stand in `file`. */
  placed?: CommentLines;
  /** The lines of the comments that were made on `file` itself, which need not wait for the core. */
  justMade: CommentLines['lines'];
  /** The `jumpCount` that `file` was read for. */
  jumpCount?: number;
  failure?: string;
}

function blobOf(file: ShownFile | undefined): string | undefined {
  return file && 'blob' in file.content ? file.content.blob : undefined;
}

function linesIn({ top, selected }: SpotInFiles): number[] {
  return [top?.line ?? 1, selected?.start ?? 1, selected?.end ?? 1];
}

function withLines({ top, selected }: SpotInFiles, [line = 1, start = 1, end = 1]: number[]): Partial<SpotInFiles> {
  return { top: top && { ...top, line }, selected: selected && { start, end } };
}

/** The comments that the core cannot look up itself: the draft's, which may not be saved yet, and the reviewers'. */
function spotsOf({ draft, onForge, diff }: ReviewState): CommentSpot[] {
  const reviewers = (onForge?.threads ?? []).flatMap(({ id, position }) =>
    position?.side === 'new' ? { id, file: position.file, line: position.line, snapshot: diff?.to } : [],
  );
  const drafts = commentsOn(draft, 'changes').map(({ id, file, line, endLine, snapshot }) => {
    return { id, file, line, endLine, snapshot };
  });
  return [...reviewers, ...drafts];
}

/** Differs when a comment has come or gone, or a round has moved the threads to another snapshot. */
function commentsKeyOf(state: ReviewState): string {
  return [state.changes?.rounds, ...positionsOf(state).map(([id]) => id)].join();
}

/** Keeps the open file, the user's place in it and its comments' lines in step with the checkout. */
export class OpenFile {
  readonly store = createStore<OpenFileState>()(() => ({ justMade: {} }));
  private looks = 0;
  private placings = 0;
  private timer: number | undefined;

  constructor(private readonly controller: ReviewController) {}

  /** Gives the function that stops. */
  connect(): () => void {
    const { checkout, store } = this.controller;
    let commentsKey = commentsKeyOf(store.getState());
    this.controller.isInFiles = true;
    void this.look();
    const stops = [
      useSpotsInFiles.subscribe((spots, before) => {
        if (spots.get(checkout)?.jumpCount !== before.get(checkout)?.jumpCount) void this.look();
      }),
      store.subscribe((state) => {
        const key = commentsKeyOf(state);
        if (key !== commentsKey) void this.placeAgain();
        commentsKey = key;
      }),
    ];
    return () => {
      this.controller.isInFiles = false;
      this.looks++;
      clearTimeout(this.timer);
      for (const stop of stops) stop();
    };
  }

  /** A snapshot that has this version of the file. */
  async treeOf(file: ShownFile): Promise<string> {
    const { file: shown, placed } = this.store.getState();
    return ((file === shown && placed) || (await this.linesOfComments(file))).tree;
  }

  private linesOfComments(file: ShownFile): Promise<CommentLines> {
    const { id, state } = this.controller;
    const { path, stamp } = file;
    return request('browsing.commentLines', { id, path, stamp, blob: blobOf(file), comments: spotsOf(state) });
  }

  private async placeAgain(): Promise<void> {
    const [placing, { file }] = [++this.placings, this.store.getState()];
    // If no snapshot can be taken, the file can still be read. A new comment then says why it cannot be placed.
    const placed = file && (await this.linesOfComments(file).catch(() => undefined));
    if (placed && placing === this.placings && file === this.store.getState().file) this.store.setState({ placed });
  }

  /** New lines could move the comment's box, and the keys that were meant for it would then be commands. */
  private get isWriting(): boolean {
    return Boolean(document.activeElement?.matches('.review-card textarea'));
  }

  /** Only the latest look counts. It never rejects. */
  private async look(): Promise<void> {
    const look = ++this.looks;
    clearTimeout(this.timer);
    const isJump = spotIn(this.controller.checkout).jumpCount !== this.store.getState().jumpCount;
    try {
      if (isJump || !(document.hidden || this.isWriting)) await this.read(() => look === this.looks);
    } catch (error) {
      if (look === this.looks) this.store.setState({ failure: messageOf(error) });
    }
    if (look === this.looks) this.timer = window.setTimeout(() => void this.look(), LOOK_MS);
  }

  private async read(isLatest: () => boolean): Promise<void> {
    const { id, checkout } = this.controller;
    const spot = spotIn(checkout);
    const { path, blob, jumpCount } = spot;
    if (path === undefined) return;
    const before = this.store.getState();
    const shown = before.file?.path === path ? before.file : undefined;
    const isEdit = shown !== undefined && jumpCount === before.jumpCount;
    const earlier = blob ? { blob, lines: linesIn(spot) } : undefined;
    const read = await request('browsing.read', { id, path, known: shown?.stamp, earlier });
    const file = read ? { ...read, path } : shown;
    // An edit moves the lines and their comments together. A file that the user has asked for waits for nothing.
    const placed = file && read && isEdit ? await this.linesOfComments(file).catch(() => undefined) : undefined;
    const now = spotIn(checkout);
    const hasUserMoved = String(linesIn(now)) !== String(linesIn(spot));
    if (!isLatest() || (read && isEdit && (hasUserMoved || this.isWriting))) return;
    // While the file is gone, the lines stay those of its last version.
    if ((blobOf(file) ?? blob) !== blob)
      changeSpot(checkout, { blob: blobOf(file), ...(read?.movedLines && withLines(now, read.movedLines)) });
    this.store.setState({ file, jumpCount, failure: undefined, ...(read && { placed, justMade: {} }) });
    if (read && !placed) void this.placeAgain();
  }
}
