import { isLoopback } from '@shared/preview';
import { type DownloadItem, type Event, type HandlerDetails, shell, type WebContents } from 'electron';
import { REFUSED_URL } from './partition';
import type { Questions } from './questions';

/** How long after a click or key an act still counts as the user's. Chromium allows as long. */
const GESTURE_MS = 5000;
const GESTURES = ['mouseDown', 'mouseUp', 'rawKeyDown', 'keyDown', 'gestureTap'];

interface Guarded {
  questions: Questions;
  /** The loopback origins that the user has opened. */
  origins(): string[];
  /** The app has tried to go to a loopback origin that is not among them. */
  onOtherOrigin(url: string): void;
  onRefusal(words: string): void;
}

/** A sign-in or a payment carries a query or a form, and has to come back to the preview's own cookies. */
function isPlainLink(url: string, hasBody: boolean): boolean {
  return !hasBody && !isLoopback(url) && /^https?:\/\/[^?]*$/.test(url);
}

/** Decides where a preview and its pop-ups may go, and which of their acts need the user's click. */
export class ViewGuard {
  /** The other sites that the user has let this preview go to. */
  private readonly sites = new Set<string>();
  private lastRedirect: string | undefined;
  private touchedAt = Number.NEGATIVE_INFINITY;
  private readonly doneSinceTouch = new Set<string>();

  constructor(private readonly preview: Guarded) {}

  isOwn(url: string): boolean {
    return isLoopback(url) && this.preview.origins().includes(new URL(url).origin);
  }

  isOtherSite(url: string): boolean {
    return !this.isOwn(url) && this.sites.has(URL.parse(url)?.origin ?? '');
  }

  mayShow(url: string): boolean {
    const address = url.replace(/^blob:/, '');
    return url === 'about:blank' || this.isOwn(address) || this.isOtherSite(address);
  }

  watch(contents: WebContents, isPopUp: boolean): void {
    contents.on('input-event', (_event, { type }) => {
      if (!GESTURES.includes(type)) return;
      this.touchedAt = performance.now();
      this.doneSinceTouch.clear();
    });
    const keepIn = (event: Event<{ url: string; isMainFrame: boolean }>): void => {
      const { url, isMainFrame } = event;
      if (!isMainFrame || url === REFUSED_URL || this.mayShow(url)) return;
      // `admit` holds these until the user has decided.
      if (isLoopback(url) ? isPopUp : url.startsWith('https:')) return;
      event.preventDefault();
      this.sendElsewhere(url);
    };
    contents.on('will-navigate', keepIn).on('will-redirect', keepIn);
    contents.on('will-redirect', ({ url, isMainFrame }) => {
      if (isMainFrame) this.lastRedirect = url;
    });
    contents.on('did-fail-load', (_event, _code, reason, url, isMainFrame) => {
      if (!isMainFrame || reason === 'ERR_ABORTED' || !this.isOtherSite(url)) return;
      // The app is loaded again after a failure, and might go there again without end.
      this.sites.delete(new URL(url).origin);
      this.preview.onRefusal(`${new URL(url).host} could not be loaded (${reason}).`);
    });
  }

  /** Whether a page may be requested. The request waits meanwhile, so that it goes on with its form and cookies. */
  async admit(contents: WebContents, url: string, method: string, isPopUp: boolean): Promise<boolean> {
    if (this.mayShow(url)) return true;
    if (!isLoopback(url) && !url.startsWith('https:')) return false;
    const isFromApp = !isPopUp && url !== this.lastRedirect && this.isOwn(contents.getURL());
    if (isFromApp && isPlainLink(url, method !== 'GET') && this.openInBrowser(url)) return false;
    const { origin, host } = new URL(url);
    const { isAccepted } = await this.preview.questions.ask(contents, { kind: 'other-site', origin, text: url });
    if (isAccepted) this.sites.add(origin);
    else if (!isPopUp && !contents.isDestroyed() && !contents.getURL())
      this.preview.onRefusal(`The app goes straight to ${host}. Reload to be asked again.`);
    return isAccepted;
  }

  mayPopUp({ url, disposition, postBody }: HandlerDetails): boolean {
    const isLink = disposition !== 'new-window' && isPlainLink(url, Boolean(postBody));
    if (!this.mayShow(url) && (isLink || !(isLoopback(url) || url.startsWith('https:')))) this.sendElsewhere(url);
    else if (this.takeGesture('pop-up')) return true;
    else this.preview.onRefusal('It tried to open a pop-up without a click.');
    return false;
  }

  /** Chromium knows of the click that began a download, however long the server then took. */
  mayDownload(item: DownloadItem): boolean {
    if (this.takeGesture('download', item.hasUserGesture() ? Number.POSITIVE_INFINITY : GESTURE_MS)) return true;
    this.preview.onRefusal(`It tried to download ${item.getFilename().slice(0, 60)} without a click.`);
    return false;
  }

  /** One click allows each kind of act once. */
  private takeGesture(act: 'link' | 'pop-up' | 'download', withinMs: number = GESTURE_MS): boolean {
    const isAllowed = performance.now() - this.touchedAt < withinMs && !this.doneSinceTouch.has(act);
    this.doneSinceTouch.add(act);
    return isAllowed;
  }

  private openInBrowser(url: string): boolean {
    if (!this.takeGesture('link')) return false;
    shell.openExternal(url).catch(() => {});
    return true;
  }

  private sendElsewhere(url: string): void {
    const isWeb = /^https?:\/\//.test(url);
    if (isLoopback(url)) this.preview.onOtherOrigin(url);
    else if (!isWeb || !this.openInBrowser(url))
      this.preview.onRefusal(
        `It tried to go to ${(isWeb && URL.parse(url)?.host) || url.slice(0, 60)}, which is not a loopback address.`,
      );
  }
}
