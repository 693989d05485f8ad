import {
  type Anchor,
  type Answering,
  type Comment,
  Draft,
  hasText,
  imagesIn,
  type Seen,
  type Target,
} from '@shared/answering';
import { afterSending, applyEdits, checkGrowth, editsBetween } from '@shared/draft-edits';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { createStore, type StoreApi } from 'zustand';
import { reuse } from '../base/app-store';
import { bridge, isPhone, request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { describeUnsent, UNREACHABLE, useIsReachable } from '../base/reachable';
import { noteSending } from '../base/view';
import { storeImage } from './draft-images';
import { forgetDraft, keepDraft, keptDraft } from './kept-drafts';

const RETRY_MS = 3000;
const NOT_SAVED = 'The draft is not saved.';

export interface AnswerState extends Answering {
  isLoaded: boolean;
  isDraftSaved: boolean;
  isSending: boolean;
  /** The id of the comment whose box is open. */
  editing?: string;
  /** The last comment with words that the user removed, until they add another or send. */
  removed?: Comment;
  /** Why the answer was not sent, or the draft not saved. */
  refusal?: string;
}

/** The draft and the answers of one thing on show. A page, changes and a preview each add what is their own. */
export class AnswerController<Own extends object = object> {
  readonly store: Pick<StoreApi<AnswerState & Own>, 'getState' | 'getInitialState' | 'subscribe'>;
  readonly set: (change: Partial<AnswerState> | Partial<Own> | Partial<AnswerState & Own>) => void;
  private readonly editor = crypto.randomUUID();
  /** The draft as the core has it. How the draft on show differs from this is what is still to be saved. */
  private confirmed = Draft.parse({});
  /** Requests go one at a time, so that no reply crosses an edit. */
  private requests: Promise<unknown> = Promise.resolve();
  private isReadDue = false;
  private isShown = false;
  private attachments: Promise<unknown> = Promise.resolve();
  /** The comments that were written here. Another viewer's may be empty only because its box has just opened. */
  private readonly ownComments = new Set<string>();
  private lastTry: { key: string; said: string } | undefined;

  constructor(
    readonly target: Target,
    own: Own,
  ) {
    const kept = keptDraft(target);
    this.confirmed = kept?.confirmed ?? this.confirmed;
    const first = {
      draft: kept?.draft ?? this.confirmed,
      sent: [],
      isLoaded: false,
      isDraftSaved: !kept,
      isSending: false,
    };
    const store = createStore<AnswerState & Own>()(() => ({ ...first, ...own }));
    [this.store, this.set] = [store, store.setState as typeof this.set];
    store.subscribe(({ draft, isDraftSaved }, before) => {
      if (draft !== before.draft || isDraftSaved !== before.isDraftSaved) this.keep();
    });
    if (kept) this.keep();
  }

  get state(): AnswerState & Own {
    return this.store.getState();
  }

  /** Starts following the draft, and gives the function that stops. */
  connect(): () => void {
    this.isShown = true;
    void this.read();
    const stop = bridge.on('answers', ({ editor }) => editor !== this.editor && void this.read());
    const timer = setInterval(this.saveAgain, RETRY_MS);
    return () => {
      this.isShown = false;
      stop();
      clearInterval(timer);
      this.tidyComments();
    };
  }

  /** Gives whether anything changed. */
  editDraft(change: Partial<Draft>): boolean {
    const [before, draft] = [this.state.draft, { ...this.state.draft, ...change }];
    if (editsBetween(before, draft).length === 0) return false;
    try {
      checkGrowth(before, draft);
    } catch (error) {
      // A page reports its fields again after Send, and "Not sent" must stay.
      if (!this.state.refusal?.endsWith(messageOf(error))) this.set({ refusal: messageOf(error) });
      return false;
    }
    this.set({ draft, isDraftSaved: false });
    void this.saveSoon();
    return true;
  }

  writeReply(text: string): void {
    this.set({ refusal: undefined });
    this.editDraft({ text });
  }

  /** Gives its id. One with no `text` has its box opened. */
  addComment(anchor: Anchor, text = ''): string {
    const id = crypto.randomUUID();
    this.ownComments.add(id);
    this.editDraft({ comments: [...this.keptComments(), { ...anchor, id, text }] });
    this.set({ editing: text ? undefined : id, removed: undefined });
    this.onComments();
    return id;
  }

  changeComment(id: string, change: Partial<Comment>): void {
    this.ownComments.add(id);
    this.set({ refusal: undefined });
    const { comments } = this.state.draft;
    this.editDraft({ comments: comments.map((each) => (each.id === id ? ({ ...each, ...change } as Comment) : each)) });
  }

  /** Ends editing. A comment with no words goes, and so does the one that is `removed`. */
  tidyComments(removed?: string): void {
    const comment = this.state.draft.comments.find((each) => each.id === removed && hasText(each));
    this.editDraft({ comments: this.keptComments().filter(({ id }) => id !== removed) });
    this.set({ editing: undefined, removed: comment ?? this.state.removed });
    this.onComments();
  }

  /** A preview's screenshot was deleted with its comment, and does not come back. */
  restoreComment(): void {
    const { removed } = this.state;
    if (removed) this.addComment(removed.on === 'preview' ? { ...removed, image: undefined } : removed, removed.text);
  }

  /** Each file that can be is attached, and the others are named. */
  attach(files: File[]): Promise<void> {
    this.set({ refusal: undefined });
    return this.beforeSending(async () => {
      const refusals: string[] = [];
      for (const file of files)
        await this.storeImage(file).then(
          (path) => this.editDraft({ images: [...this.state.draft.images, { path, name: file.name }] }),
          (error: unknown) => refusals.push(messageOf(error)),
        );
      if (refusals.length > 0) this.set({ refusal: refusals.join(' ') });
    });
  }

  removeImage(path: string): void {
    const { images, comments } = this.state.draft;
    this.set({ refusal: undefined, removed: undefined });
    this.editDraft({
      images: images.filter((image) => image.path !== path),
      comments: comments.filter((comment) => comment.on !== 'image' || comment.image !== path),
    });
    this.onComments();
  }

  readImage(path: string): Promise<Uint8Array> {
    return request('answers.readImage', { target: this.target, path });
  }

  /** Gives whether the answer was taken. `seen` is asked once every image that was on its way is in the draft. */
  async send(seen: () => Seen | Promise<Seen>): Promise<boolean> {
    if (!useIsReachable.getState()) this.set({ refusal: describeUnsent(UNREACHABLE) });
    if (this.state.isSending || !this.state.isLoaded || !useIsReachable.getState()) return false;
    noteSending();
    this.tidyComments();
    this.set({ isSending: true, refusal: undefined });
    try {
      await this.attachments;
      const [target, { draft }] = [await seen(), this.state];
      // If the last try failed only in its reply, the same key keeps it from counting twice.
      const said = JSON.stringify([target, draft]);
      this.lastTry = { said, key: this.lastTry?.said === said ? this.lastTry.key : crypto.randomUUID() };
      const outgoing = { key: this.lastTry.key, target, draft, sentAt: Date.now() };
      await this.inQueue(async () => {
        await request('answers.send', outgoing);
        [this.confirmed, this.lastTry] = [afterSending(this.confirmed, outgoing), undefined];
        this.set({ draft: afterSending(this.state.draft, outgoing), removed: undefined });
        await this.readNow();
      });
      return true;
    } catch (error) {
      this.set({ refusal: describeUnsent(error) });
      // A phone may wait long for this, and its user has then gone on to something else.
      if (isPhone && !this.isShown) showFailure(describeUnsent(error));
      return false;
    } finally {
      this.set({ isSending: false });
    }
  }

  /** Resolves once the draft and the answers are as the core has them now. It never rejects. */
  protected read(): Promise<unknown> {
    if (this.isReadDue) return this.requests;
    this.isReadDue = true;
    return this.inQueue(() => {
      this.isReadDue = false;
      return this.readNow();
    });
  }

  /** A comment has been added, finished, removed or sent, here or by another viewer. */
  protected onComments(): void {}

  /** Another viewer has changed the draft's fields. */
  protected onFields(): void {}

  /** Runs work that adds to the draft, and that an answer must wait for. `work` must not reject. */
  protected beforeSending(work: () => Promise<void>): Promise<void> {
    const done = this.attachments.then(work);
    this.attachments = done;
    return done;
  }

  /** Gives the path. Screenshots and attached images count together. */
  protected async storeImage(file: File): Promise<string> {
    if (imagesIn(this.state.draft).length >= LIMITS.answerImages)
      throw new Error(`${file.name} was left out: an answer takes ${LIMITS.answerImages} images.`);
    return storeImage(this.target, file);
  }

  private readonly saveAgain = (): void => {
    if (!this.state.isDraftSaved) void this.saveSoon();
  };

  private keep(): void {
    const { target, confirmed, state } = this;
    if (state.isDraftSaved) forgetDraft(target, this.saveAgain);
    else keepDraft({ target, confirmed, draft: state.draft }, this.saveAgain);
  }

  private keptComments(): Comment[] {
    return this.state.draft.comments.filter((comment) => hasText(comment) || !this.ownComments.has(comment.id));
  }

  private inQueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.requests.then(task);
    this.requests = result.catch(() => {});
    return result;
  }

  private async readNow(): Promise<void> {
    try {
      const told = await request('answers.read', { target: this.target });
      const { draft: before, sent: sentBefore, isLoaded } = this.state;
      const draft = reuse(before, applyEdits(told.draft, editsBetween(this.confirmed, before)));
      const sent = reuse(sentBefore, told.sent);
      this.confirmed = told.draft;
      this.set({ draft, sent, isLoaded: true });
      const edits = editsBetween(before, draft);
      if (sent !== sentBefore || edits.some(({ part }) => part === 'comments')) this.onComments();
      if (isLoaded && edits.some(({ part }) => part === 'fields')) this.onFields();
    } catch (error) {
      if (!this.state.isLoaded) this.set({ refusal: `The draft cannot be read. ${messageOf(error)}` });
    }
  }

  private saveSoon(): Promise<void> {
    return this.inQueue(async () => {
      const { draft } = this.state;
      const edits = editsBetween(this.confirmed, draft);
      if (edits.length > 0) await request('answers.edit', { target: this.target, edits, editor: this.editor });
      this.confirmed = draft;
      this.keep();
      const { refusal } = this.state;
      if (this.state.draft === draft)
        this.set({ isDraftSaved: true, refusal: refusal?.startsWith(NOT_SAVED) ? undefined : refusal });
    }).catch((error: unknown) => {
      // A phone keeps it until then.
      if (useIsReachable.getState()) this.set({ refusal: `${NOT_SAVED} ${messageOf(error)}` });
    });
  }
}
