import { commentsOn } from '@shared/answering';
import { messageOf } from '@shared/errors';
import type { Rect } from '@shared/page';
import type { Found, ViewStatus } from '@shared/preview';
import { AnswerController } from '../answering/answer-controller';
import { bridge, request } from '../base/bridge';
import { act } from '../base/failures';
import { asPicture, crop } from './crop';

export interface Frozen {
  picture: Blob;
  url: string;
  pins: (Rect | null)[];
}

interface OfPreview {
  status: ViewStatus;
  /** While the user picks an element, they see this in place of the page, which so hears none of it. */
  frozen?: Frozen;
  sendsErrors: boolean;
  /** Why a comment has no screenshot. */
  note?: string;
}

export function takesComments({ condition, question, detour }: ViewStatus): boolean {
  return condition === 'shown' && !question && !detour?.isOtherSite;
}

/** A checkout's preview, on show in the session `id`. */
export class PreviewController extends AnswerController<OfPreview> {
  constructor(
    readonly id: string,
    private readonly checkout: string,
  ) {
    super(
      { kind: 'preview', checkout },
      { status: { condition: 'loading', canGoBack: false, errors: [] }, sendsErrors: true },
    );
  }

  override connect(): () => void {
    const disconnect = super.connect();
    const stop = bridge.on('previewStatus', ({ checkout, status }) => {
      if (checkout !== this.checkout) return;
      const hasArrived = status.condition === 'shown' && this.state.status.condition !== 'shown';
      this.set({ status });
      if (hasArrived) this.onComments();
    });
    return () => {
      stop();
      disconnect();
    };
  }

  async togglePicking(): Promise<void> {
    if (this.state.frozen) return this.tidyComments();
    if (!takesComments(this.state.status) || !this.state.isLoaded || this.state.isSending) return;
    this.tidyComments();
    try {
      const { picture, ...rest } = await request('previewView.freeze', { id: this.id });
      this.set({ frozen: { ...rest, picture: asPicture(picture) }, refusal: undefined, note: undefined });
    } catch (error) {
      this.set({ refusal: messageOf(error) });
    }
  }

  /** The pin's box opens at once, and its screenshot and source follow. */
  pin({ rect, ...spot }: Found, viewWidth: number): void {
    const { frozen } = this.state;
    if (!frozen) return;
    const id = this.addComment({ ...spot, on: 'preview', url: frozen.url });
    const complete = async (): Promise<void> => {
      this.changeComment(id, await request('previewView.source', { id: this.id, selector: spot.selector }));
      const picture = await crop(frozen.picture, rect, viewWidth);
      this.changeComment(id, { image: await this.storeImage(new File([picture], 'The screenshot')) });
    };
    void this.beforeSending(() =>
      complete().catch((error: unknown) =>
        this.set({ note: `This comment goes without its screenshot. ${messageOf(error)}` }),
      ),
    );
  }

  override tidyComments(removed?: string): void {
    this.set({ frozen: undefined });
    super.tidyComments(removed);
  }

  async sendTo(to: string): Promise<boolean> {
    const { id, checkout } = this;
    const isSent = await this.send(async () => {
      // A hot reload may have given a pinned element another selector.
      const pins = commentsOn(this.state.draft, 'preview');
      const selectors = takesComments(this.state.status)
        ? await request('previewView.selectorsNow', { id }).catch(() => [])
        : [];
      for (const [at, pin] of pins.entries()) this.changeComment(pin.id, { selector: selectors[at] ?? pin.selector });
      return { kind: 'preview', checkout, to, errors: this.state.sendsErrors ? this.state.status.errors : [] };
    });
    if (!isSent) return false;
    this.set({ sendsErrors: true, note: undefined });
    if (this.state.status.errors.length > 0) act('previewView.act', { id, action: 'clearErrors' });
    return true;
  }

  protected override onComments(): void {
    const pins = commentsOn(this.state.draft, 'preview');
    if (!this.state.frozen) act('previewView.showPins', { id: this.id, pins });
  }
}
