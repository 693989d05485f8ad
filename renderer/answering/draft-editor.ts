import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { Anchor, Draft, PageRef } from '@shared/page';
import type { StoreApi } from 'zustand';
import { describeExcess } from '../ui/text-size';
import { attachImages } from './draft-images';

export interface DraftState {
  draft: Draft;
  isDraftSaved: boolean;
  /** Images that are still being stored. */
  attaching: number;
  /** Why the answer was not sent, or the draft not saved. */
  refusal?: string;
}

/** Keeps the words, comments and images that the user has entered and not yet sent, on a page or on changes. */
export abstract class DraftEditor {
  abstract readonly store: Pick<StoreApi<DraftState>, 'getState' | 'getInitialState' | 'subscribe'>;
  /** The draft's images are stored with this page's conversation. */
  abstract readonly page: PageRef;
  protected abstract readonly set: (change: Partial<DraftState>) => void;

  abstract addComment(anchor: Anchor): void;
  abstract readImage(path: string): Promise<Uint8Array>;
  protected abstract save(draft: Draft): Promise<void>;
  /** A comment has been finished or removed. */
  protected abstract afterComments(): void;

  private get draft(): Draft {
    return this.store.getState().draft;
  }

  /** Gives whether anything changed. */
  editDraft(change: Partial<Draft>): boolean {
    const draft = { ...this.draft, ...change };
    if (JSON.stringify(draft) === JSON.stringify(this.draft)) return false;
    this.set({ draft, isDraftSaved: false });
    this.save(draft).then(
      () => this.draft === draft && this.set({ isDraftSaved: true }),
      (error: unknown) => this.set({ refusal: `The draft is not saved. ${messageOf(error)}` }),
    );
    return true;
  }

  /** Says why text was kept out of the reply or a comment. */
  refuseText(bytes: number): void {
    this.set({ refusal: `That would make the answer ${describeExcess(bytes, LIMITS.answerBytes)}.` });
  }

  writeReply(text: string): void {
    this.set({ refusal: undefined });
    this.editDraft({ text });
  }

  writeComment(index: number, text: string): void {
    this.set({ refusal: undefined });
    this.editDraft({
      comments: this.draft.comments.map((comment, at) => (at === index ? { ...comment, text } : comment)),
    });
  }

  /** Ends editing. A comment with no words goes, and so does the one at `removed`. */
  tidyComments(removed?: number): void {
    this.editDraft({ comments: this.draft.comments.filter(({ text }, at) => text.trim() && at !== removed) });
    this.afterComments();
  }

  async attach(files: File[]): Promise<void> {
    this.set({ attaching: this.store.getState().attaching + 1, refusal: undefined });
    const refused = await attachImages(this.page, files, {
      count: () => this.draft.images.length,
      add: (image) => this.editDraft({ images: [...this.draft.images, image] }),
    });
    const { attaching, refusal } = this.store.getState();
    this.set({ attaching: attaching - 1, refusal: refused ?? refusal });
  }

  removeImage(path: string): void {
    const { images, comments } = this.draft;
    this.set({ refusal: undefined });
    this.editDraft({
      images: images.filter((image) => image.path !== path),
      comments: comments.filter(({ image }) => image !== path),
    });
    this.afterComments();
  }
}
