import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { type Anchor, Draft, type PageRef, type Rect } from '@shared/page';
import type { Found, Pin, PreviewNotes, ViewStatus } from '@shared/preview';
import { createStore } from 'zustand';
import { DraftEditor, type DraftState } from '../answering/draft-editor';
import { attachImages } from '../answering/draft-images';
import { presentConversationOf } from '../base/app-store';
import { bridge, request } from '../base/bridge';
import { act } from '../base/failures';
import { asPicture, crop } from './crop';

export interface Frozen {
  picture: Blob;
  url: string;
  pins: (Rect | null)[];
}

interface PreviewState extends DraftState, Pick<PreviewNotes, 'sent'> {
  isLoaded: boolean;
  status: ViewStatus;
  /** While the user picks an element, they see this in place of the page, which so hears none of it. */
  frozen?: Frozen;
  /** The comment whose box is open. */
  editing?: number;
  sendsErrors: boolean;
  isSending: boolean;
}

/** The draft's comments that are on the preview, and not on an attached image. */
function pinsIn({ comments }: Draft): Pin[] {
  return comments.flatMap(({ url, selector, quote, region }) => (url ? { url, selector, quote, region } : []));
}

/** One session's preview on show, and the draft of its answer. */
export class PreviewController extends DraftEditor {
  readonly store = createStore<PreviewState>()(() => ({
    draft: Draft.parse({}),
    isLoaded: false,
    isDraftSaved: true,
    attaching: 0,
    status: { condition: 'loading', canGoBack: false, errors: [] },
    sendsErrors: true,
    isSending: false,
  }));
  readonly set = this.store.setState;
  /** The screenshots and source places that are still on their way into the draft. */
  private completing: Promise<unknown> = Promise.resolve();

  constructor(readonly id: string) {
    super();
  }

  get state(): PreviewState {
    return this.store.getState();
  }

  get page(): PageRef {
    return { conversation: presentConversationOf(this.id), name: 'preview' };
  }

  /** Gives the function that stops. */
  connect(): () => void {
    this.loadNotes().catch((error: unknown) => this.set({ refusal: messageOf(error) }));
    const stop = bridge.on('previewStatus', ({ id, status }) => {
      if (id !== this.id) return;
      const hasArrived = status.condition === 'shown' && this.state.status.condition !== 'shown';
      this.set({ status });
      if (hasArrived) this.showPins();
    });
    return () => {
      stop();
      this.tidyComments();
    };
  }

  async togglePicking(): Promise<void> {
    if (this.state.frozen) return this.tidyComments();
    if (this.state.status.condition !== 'shown' || !this.state.isLoaded || this.state.isSending) return;
    this.tidyComments();
    try {
      const { picture, ...rest } = await request('previewView.freeze', { id: this.id });
      this.set({ frozen: { ...rest, picture: asPicture(picture) }, refusal: undefined });
    } catch (error) {
      this.set({ refusal: messageOf(error) });
    }
  }

  /** The pin's box opens at once, and its screenshot and source follow. */
  pin({ rect, ...spot }: Found, viewWidth: number): void {
    const { frozen } = this.state;
    if (!frozen) return;
    const isIt = (comment: Draft['comments'][number]): boolean =>
      comment.url === frozen.url &&
      comment.selector === spot.selector &&
      comment.region === spot.region &&
      !comment.image;
    this.addComment({ ...spot, url: frozen.url });
    const amend = (change: Partial<Anchor>): void => {
      const { comments } = this.state.draft;
      const at = comments.findLastIndex(isIt);
      this.editDraft({ comments: comments.map((each, index) => (index === at ? { ...each, ...change } : each)) });
    };
    const complete = async (): Promise<void> => {
      const [place, image] = await Promise.all([
        request('previewView.source', { id: this.id, selector: spot.selector }),
        crop(frozen.picture, rect, viewWidth).then((picture) => this.storeScreenshot(picture)),
      ]);
      amend({ ...place, image });
    };
    this.completing = Promise.all([
      this.completing,
      complete().catch((error: unknown) => this.set({ refusal: `It has no screenshot. ${messageOf(error)}` })),
    ]);
  }

  addComment(anchor: Anchor): void {
    const comments = [...this.state.draft.comments.filter(({ text }) => text.trim()), { ...anchor, text: '' }];
    this.editDraft({ comments });
    this.set({ editing: anchor.url ? comments.length - 1 : undefined });
  }

  async send(): Promise<void> {
    if (this.state.isSending || this.state.attaching > 0) return;
    this.set({ isSending: true, refusal: undefined });
    await this.completing;
    this.tidyComments();
    if (this.state.status.condition === 'shown') await this.renewSelectors();
    const { draft, status, sendsErrors } = this.state;
    try {
      await request('previews.send', { id: this.id, draft, errors: sendsErrors ? status.errors : [] });
      this.set({ sendsErrors: true });
      if (status.errors.length > 0) act('previewView.act', { id: this.id, action: 'clearErrors' });
      await this.loadNotes();
    } catch (error) {
      this.set({ refusal: `Not sent. ${messageOf(error)}` });
    }
    this.set({ isSending: false });
  }

  forgetSent(): void {
    this.set({ sent: undefined });
    act('previews.forgetSent', { id: this.id });
  }

  readImage(path: string): Promise<Uint8Array> {
    return request('previews.readImage', { id: this.id, path });
  }

  protected async save(draft: Draft): Promise<void> {
    if (this.state.isLoaded) await request('previews.saveDraft', { id: this.id, draft });
  }

  protected afterComments(): void {
    this.set({ editing: undefined, frozen: undefined });
    this.showPins();
  }

  private async loadNotes(): Promise<void> {
    const { draft, sent } = await request('previews.notes', { id: this.id });
    this.set({ draft, sent, isLoaded: true });
    this.showPins();
  }

  private async renewSelectors(): Promise<void> {
    const selectors = await request('previewView.selectorsNow', { id: this.id }).catch(() => []);
    let at = 0;
    this.editDraft({
      comments: this.state.draft.comments.map((each) =>
        each.url ? { ...each, selector: selectors[at++] ?? each.selector } : each,
      ),
    });
  }

  private showPins(): void {
    if (!this.state.frozen) act('previewView.showPins', { id: this.id, pins: pinsIn(this.state.draft) });
  }

  private async storeScreenshot(picture: Blob): Promise<string | undefined> {
    const { images, comments } = this.state.draft;
    const count = images.length + comments.filter(({ url, image }) => url && image).length;
    let path: string | undefined;
    const refusal =
      count >= LIMITS.answerImages
        ? `This comment goes without its screenshot: an answer takes ${LIMITS.answerImages} images.`
        : await attachImages(this.page, [new File([picture], 'screenshot.png')], {
            count: () => count,
            add: (image) => {
              path = image.path;
            },
          });
    if (refusal) this.set({ refusal });
    return path;
  }
}
