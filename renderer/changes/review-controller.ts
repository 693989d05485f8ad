import { type ChangesComment, commentsOn } from '@shared/answering';
import type { AppState } from '@shared/app-state';
import type { RequestInput, RequestName } from '@shared/contract';
import { messageOf } from '@shared/errors';
import { type ChangedFile, type Hunk, type Scope, viewedKey } from '@shared/review';
import { isBusy } from '@shared/session';
import { AnswerController } from '../answering/answer-controller';
import { reuse, useApp } from '../base/app-store';
import { isPhone, request } from '../base/bridge';
import { useDiffLook } from '../base/diff/look';
import { onPhoneReturn } from '../base/phone-return';
import { keepReading, keptReading, type TopLine } from './kept-reading';
import type { OfChanges } from './review-state';
import { keptReplies, ReviewerThreads } from './reviewer-threads';

const LOOK_MS = 1000;
/** A phone's link may be slow or metered. It also looks whenever the state tells of news in the checkout. */
const PHONE_LOOK_MS = { busy: 5000, atRest: 60_000 };
/** In a large repository the looks are spread out, so that they take at most a fifth of the time. */
const REST_FACTOR = 4;
/** Lets the first screen be drawn before git takes the processor again. */
const AFTER_EARLY_MS = 150;
const KEEP_MS = 200;
const KEPT_PARTS = ['scope', 'current', 'selection', 'folds', 'filter', 'closedFolders', 'showsList'] as const;

/** What a comment's card needs of the view that it stands in. */
export interface CardReader {
  controller: ReviewController;
  /** Gives the keyboard back to the code. */
  focus(): void;
  finishComment(): void;
}

/** A checkout's changes, on show in the session `id`. */
export class ReviewController extends AnswerController<OfChanges> {
  /** The id of the comment whose box is drawn. */
  boxOnShow: string | undefined;
  /** The id of the comment whose box was drawn last, even if that has since been scrolled away. */
  lastBox: string | undefined;
  /** Not in the state, since it changes with each scroll and nothing is drawn from it. */
  top: TopLine | undefined;
  scrolledAt = Number.NEGATIVE_INFINITY;
  /** Files shows a file as it is now, which may be later than the last look at the changes. */
  isInFiles = false;
  readonly reviewers: ReviewerThreads = new ReviewerThreads(this);
  private looks = 0;
  private writes: Promise<unknown> = Promise.resolve();
  /** The reverts that have been asked for and are not on screen yet, so that a double click makes one. */
  private readonly reverting = new Set<string>();
  private isConnected = false;
  private timer: number | undefined;
  private keeping: number | undefined;

  /** `readingKey` names what the user's place is kept for. */
  constructor(
    readonly id: string,
    readonly checkout: string,
    private readonly readingKey: string,
  ) {
    const { top, ...reading } = keptReading(readingKey);
    super({ kind: 'changes', checkout }, { ...reading, replies: keptReplies(checkout), posts: {}, unfolded: [] });
    this.top = top;
  }

  override connect(): () => void {
    this.isConnected = true;
    void this.look();
    const stops = [
      super.connect(),
      onPhoneReturn(() => this.lookIfFree()),
      useApp.subscribe((app, before) => isPhone && this.newsIn(app) !== this.newsIn(before) && this.lookIfFree()),
      useDiffLook.subscribe((look, before) => look.ignoresWhitespace !== before.ignoresWhitespace && void this.look()),
      this.store.subscribe(
        (state, before) => KEPT_PARTS.some((part) => state[part] !== before[part]) && this.keepSoon(),
      ),
    ];
    return () => {
      this.isConnected = false;
      clearTimeout(this.timer);
      for (const stop of stops) stop();
      this.set({ replying: undefined });
    };
  }

  noteTop(top: TopLine | undefined): void {
    this.top = top;
    this.keepSoon();
  }

  /** Only the latest look counts. It never rejects. */
  async look(): Promise<void> {
    const [look, began, { id }] = [++this.looks, performance.now(), this];
    const { scope, diff: known } = this.state;
    clearTimeout(this.timer);
    try {
      const { ignoresWhitespace } = useDiffLook.getState();
      // A place further down needs all of the hunks.
      const mayBeEarly = !this.state.changes && !this.top;
      const question = { id, scope, ignoresWhitespace, mayBeEarly, known: known?.key };
      const { diff, ...changes } = await request('review.read', question);
      if (look !== this.looks) return;
      const old = this.state.changes;
      const next = { ...changes, viewed: reuse(old?.viewed, changes.viewed) };
      const shown = {
        scope: changes.scope,
        changes: reuse(old, next),
        diff: changes.problem ? undefined : (diff ?? this.state.diff),
      };
      const placing = this.reviewers.read(shown.diff, changes.tree);
      // The first sight of the changes waits for nothing. Later ones must move the lines and their threads together.
      if (!old) this.set({ ...shown, failure: undefined });
      const onForge = await placing;
      if (look !== this.looks) return;
      if (!this.isWriting) this.set({ ...shown, onForge, failure: undefined });
      if (changes.isEarly) return this.lookAgainIn(AFTER_EARLY_MS);
    } catch (error) {
      if (look !== this.looks) return;
      if (!this.isWriting) this.set({ failure: messageOf(error) });
    }
    this.lookAgainIn(Math.max(this.restMs, (performance.now() - began) * REST_FACTOR));
  }

  async showScope(scope: Scope): Promise<void> {
    this.tidyComments();
    this.noteTop(undefined);
    this.set({ scope, selection: null });
    await this.look();
  }

  /** Makes a request that changes what is shown, and gives whether it succeeded. */
  async act<Name extends RequestName>(name: Name, input: Omit<RequestInput<Name>, 'id'>): Promise<boolean> {
    // A look that is under way would bring back what this is about to change.
    this.looks++;
    this.set({ refusal: undefined });
    const refusal = await request(name, { ...input, id: this.id } as RequestInput<Name>).then(
      () => undefined,
      messageOf,
    );
    if (refusal) this.set({ refusal });
    await this.look();
    return refusal === undefined;
  }

  markViewed(file: ChangedFile, isViewed: boolean): void {
    const key = viewedKey(file);
    const { changes, folds } = this.state;
    if (!changes) return;
    const viewed = [...changes.viewed.filter((each) => each !== key), ...(isViewed ? [key] : [])];
    this.set({ changes: { ...changes, viewed }, folds: { ...folds, [key]: isViewed } });
    void this.act('review.markViewed', { key, isViewed });
  }

  fold(file: ChangedFile, isFolded: boolean): void {
    this.set({ folds: { ...this.state.folds, [viewedKey(file)]: isFolded } });
  }

  async loadHunks({ path, before, after }: ChangedFile): Promise<void> {
    const { ignoresWhitespace } = useDiffLook.getState();
    const { key } = this.state.diff ?? {};
    try {
      const hunks = await request('review.hunks', { id: this.id, before, after, ignoresWhitespace });
      const { diff } = this.state;
      if (diff && diff.key === key)
        this.set({
          diff: { ...diff, files: diff.files.map((file) => (file.path === path ? { ...file, hunks } : file)) },
        });
    } catch (error) {
      this.set({ refusal: messageOf(error) });
    }
  }

  /** With no file, all of `diff`. */
  revert(label: string, file?: ChangedFile, hunk?: Hunk, diff = this.state.diff): void {
    if (!diff) return;
    const { from, to, details } = diff;
    const reverting = { from, to, details, path: file?.path, hunk, label };
    const key = JSON.stringify(reverting);
    if (this.reverting.has(key)) return;
    this.reverting.add(key);
    this.afterWrites(() => this.act('review.revert', reverting).then(() => this.reverting.delete(key)));
  }

  /** Undoes the last revert that is in force, or redoes the one that was just undone. */
  reverse(name: 'writes.undo' | 'writes.redo'): void {
    this.afterWrites(async () => {
      const write = this.state.changes?.[name === 'writes.undo' ? 'reverted' : 'undone'];
      if (write) await this.act(name, { dir: write.root, writeId: write.id });
    });
  }

  /** For a partial clone. */
  async fetch(): Promise<void> {
    const { scope = { since: 'base' } } = this.state;
    this.set({ isFetching: true });
    // The two snapshots are the same as before, so the core would not send the diff again.
    if ((await this.act('review.fetch', { scope })) && this.state.diff)
      this.set({ diff: { ...this.state.diff, key: '' } });
    await this.look();
    this.set({ isFetching: false });
  }

  /**
   * A comment's box is drawn a moment after it is asked for, and not at all while it is scrolled away. The keys that
   * are typed meanwhile are its words, and must not be taken for commands. Gives whether this is one.
   */
  takeEarlyKey(key: string): boolean {
    const { editing, draft } = this.state;
    const { id, text = '' } = draft.comments.find((comment) => comment.id === editing) ?? {};
    if (!id || this.boxOnShow === id) return false;
    if (key === 'Enter' || key === 'Escape') this.tidyComments();
    else if (key === 'Backspace') this.changeComment(id, { text: [...text].slice(0, -1).join('') });
    else if ([...key].length === 1) this.changeComment(id, { text: text + key });
    return true;
  }

  /** Begins a reply in a thread, or goes back to the one that is there. */
  reply(threadId: string, text = ''): void {
    const begun = commentsOn(this.state.draft, 'changes').find((comment) => comment.threadId === threadId);
    if (begun) this.set({ editing: begun.id });
    else this.addComment({ on: 'changes', threadId, quote: '' }, text);
  }

  /** A kept finding becomes the user's own comment, and still says whose it was. */
  settleFinding(finding: ChangesComment, isKept: boolean): void {
    const { changes } = this.state;
    if (!changes) return;
    const kept = isKept && this.addComment(finding, finding.text);
    const position = changes.positions[finding.id];
    const positions = kept && position ? { ...changes.positions, [kept]: position } : changes.positions;
    this.set({ changes: { ...changes, positions, findings: changes.findings.filter(({ id }) => id !== finding.id) } });
    void this.act('review.dropFinding', { findingId: finding.id });
  }

  /** With nothing in the draft it only ends the round. */
  async sendTo(to: string): Promise<boolean> {
    const { changes } = this.state;
    if (!changes) return false;
    this.looks++;
    const isSent = await this.send(async () => {
      // The agent is given each comment's lines as they are numbered in this snapshot.
      const tree = this.isInFiles ? await this.latestTree() : changes.tree;
      return { kind: 'changes', checkout: this.checkout, to, tree };
    });
    if (isSent) this.noteTop(undefined);
    if (isSent) this.set({ scope: { since: 'review' }, selection: null });
    await this.look();
    return isSent;
  }

  /** New changes could move the comment's box, and the keys that were meant for it would then be commands. */
  private get isWriting(): boolean {
    const { editing, replying } = this.state;
    return (editing ?? replying) !== undefined && Boolean(document.activeElement?.matches('.review-card textarea'));
  }

  private get restMs(): number {
    if (!isPhone) return LOOK_MS;
    const isAtWork = useApp.getState().tabs.some(({ checkout, state }) => checkout === this.checkout && isBusy(state));
    return isAtWork ? PHONE_LOOK_MS.busy : PHONE_LOOK_MS.atRest;
  }

  private newsIn({ tabs }: AppState): string {
    const own = tabs.filter(({ checkout }) => checkout === this.checkout);
    return JSON.stringify(own.map(({ state, changes, turnFiles }) => [state, changes, turnFiles]));
  }

  private async latestTree(): Promise<string> {
    const { scope, diff } = this.state;
    const { ignoresWhitespace } = useDiffLook.getState();
    return (await request('review.read', { id: this.id, scope, ignoresWhitespace, known: diff?.key })).tree;
  }

  /** One after another, so that each press of Undo takes back the revert before the last. */
  private afterWrites(work: () => Promise<unknown>): void {
    this.writes = this.writes.then(work);
  }

  private keepSoon(): void {
    this.keeping ??= window.setTimeout(() => {
      this.keeping = undefined;
      keepReading(this.readingKey, { ...this.state, top: this.top });
    }, KEEP_MS);
  }

  private lookIfFree(): void {
    // In a large repository a look takes all of a small machine, and scrolling would stutter.
    const isScrolling = performance.now() - this.scrolledAt < LOOK_MS / 2;
    if (document.hidden || isScrolling || this.isWriting || this.state.isSending) this.lookAgainIn(LOOK_MS);
    else void this.look();
  }

  private lookAgainIn(waitMs: number): void {
    clearTimeout(this.timer);
    if (this.isConnected) this.timer = window.setTimeout(() => this.lookIfFree(), waitMs);
  }
}
