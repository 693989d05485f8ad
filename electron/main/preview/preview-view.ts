import type { Rect } from '@shared/page';
import type { PreviewReply, TabPreview, ViewStatus } from '@shared/preview';
import type {
  BrowserWindow,
  Event,
  HandlerDetails,
  Input,
  WebContents,
  WebContentsView,
  WindowOpenHandlerResponse,
} from 'electron';
import type { Dial } from '../../remote/forwards';
import { logError } from '../../system/files/log';
import { batch } from '../../system/scheduling';
import { CONTAINED, containedView } from './contained-view';
import { ErrorList } from './error-list';
import { Health } from './health';
import { REFUSED_URL, type RequestWatcher } from './partition';
import { Pins } from './pins';
import { Questions } from './questions';
import { ViewGuard } from './view-guard';

const TELL_MS = 100;

export interface ViewOwner {
  window: BrowserWindow;
  /** For a preview of a host's. */
  dial?: Dial;
  onStatus(status: ViewStatus): void;
  onAddress(url: string): void;
  /** The page has tried to go to a loopback origin that the user has not opened. */
  onOtherOrigin(url: string): void;
  onKey(event: Event, input: Input): void;
}

/** One checkout's preview: a browser's view that lies over the pane. Rectangles come and go in the window's pixels. */
export class PreviewView {
  readonly pins: Pins;
  private readonly errors = new ErrorList();
  private app: WebContentsView;
  /** Each lies over the one before it, and the first over the app. */
  private popUps: WebContentsView[] = [];
  private readonly questions = new Questions(() => this.tell());
  /** The views whose page came from a form's POST. */
  private readonly posted = new WeakSet<WebContents>();
  private readonly guard: ViewGuard;
  private health: Health;
  private readonly tell = batch(() => this.contents?.isDestroyed() === false && this.tellStatus(), TELL_MS);
  private reloadCount: number | undefined;
  /** Undefined while it is hidden. */
  private placed: Parameters<PreviewView['place']> | undefined;
  private isDisposed = false;
  private zoom = 1;
  private note: string | undefined;
  /** The last question that was given the keyboard. */
  private focusedQuestionId: number | undefined;

  constructor(
    public preview: TabPreview,
    private readonly owner: ViewOwner,
  ) {
    this.guard = new ViewGuard({
      questions: this.questions,
      origins: () => this.preview.origins,
      onOtherOrigin: owner.onOtherOrigin,
      onRefusal: (words) => {
        this.note = words;
        this.tell();
      },
    });
    this.pins = new Pins({
      window: owner.window,
      guard: this.guard,
      view: () => this.view,
      scope: () => this.preview.scope,
      zoom: () => this.zoom,
      remove: (view) => this.remove(view),
    });
    [this.app, this.health] = this.createApp();
  }

  /** The one on top, which the user sees and comments on. */
  private get view(): WebContentsView {
    return this.popUps.at(-1) ?? this.app;
  }

  get contents(): WebContents {
    return this.view.webContents;
  }

  get status(): ViewStatus {
    const url = this.contents.getURL();
    const [isPopUp, isOtherSite] = [this.view !== this.app, this.guard.isOtherSite(url)];
    return {
      ...this.health.current,
      note: this.note,
      question: this.questions.first,
      detour: isPopUp || isOtherSite ? { url, isPopUp, isOtherSite } : undefined,
      canGoBack: this.contents.navigationHistory.canGoBack(),
      errors: this.errors.all,
    };
  }

  /** `pageWidth` is the width that the page is to believe it has, if that is more than it gets. */
  place(bounds: Rect, pageWidth: number | undefined, isCovered: boolean): void {
    const [x = 0, y = 0, width = 0, height = 0] = [bounds.x, bounds.y, bounds.width, bounds.height].map(Math.round);
    const { contentView } = this.owner.window;
    this.zoom = Math.min(1, width / (pageWidth ?? width)) || 1;
    for (const view of [this.app, ...this.popUps]) {
      if (!contentView.children.includes(view)) contentView.addChildView(view);
      view.setBounds({ x, y, width, height });
      view.webContents.setZoomFactor(this.zoom);
    }
    this.placed = [bounds, pageWidth, isCovered];
    this.health.watch(true);
    if (this.reloadCount !== this.preview.reloadCount) this.load();
    this.update();
  }

  hide(): void {
    this.placed = undefined;
    this.health.watch(false);
    this.update();
    // One that is merely invisible still draws a frame each second.
    for (const view of [this.app, ...this.popUps]) this.owner.window.contentView.removeChildView(view);
  }

  reload(): void {
    const { condition } = this.health.current;
    this.questions.cancelAll();
    if (condition === 'hung') {
      this.app.webContents.once('render-process-gone', () => setImmediate(() => this.load()));
      this.app.webContents.forcefullyCrashRenderer();
    } else if (condition !== 'shown') this.load();
    else if (this.posted.has(this.contents)) this.resend(this.contents).catch(logError);
    else this.contents.reload();
  }

  /** Closes the pop-up on top, or comes back from another site. */
  endDetour(): void {
    if (this.view === this.app) this.load();
    else this.closePopUp(this.view);
  }

  reply(questionId: number, reply: PreviewReply): void {
    this.questions.reply(questionId, reply);
    if (questionId === this.focusedQuestionId && this.view.getVisible()) this.contents.focus();
  }

  clearErrors(): void {
    this.errors.clear();
    this.tell();
  }

  dispose(): void {
    this.isDisposed = true;
    this.health.watch(false);
    for (const view of [...this.popUps.splice(0), this.app]) this.remove(view);
  }

  /** Electron's own reload does nothing on a page that a form's POST gave, since it has no dialog to ask with. */
  private async resend(contents: WebContents): Promise<void> {
    const { origin } = new URL(contents.getURL());
    const text = 'Reloading sends the form again.';
    if (!(await this.questions.ask(contents, { kind: 'resend', origin, text })).isAccepted) return;
    contents.debugger.attach();
    await contents.debugger.sendCommand('Page.reload').finally(() => contents.debugger.detach());
  }

  private createApp(): [WebContentsView, Health] {
    const app = this.createView(false);
    const health = new Health(app.webContents, {
      dial: this.owner.dial,
      address: () => this.preview.url,
      isWaitingForUser: () => this.questions.first !== undefined,
      reload: () => this.load(),
      changed: () => this.update(),
    });
    // Electron lets any page close itself. An empty view takes its place, to load the app in again.
    app.webContents.once('destroyed', () => {
      health.watch(false);
      if (this.isDisposed || this.owner.window.isDestroyed()) return;
      this.remove(app);
      [this.app, this.health] = this.createApp();
      this.health.current = { condition: 'closed' };
      if (this.placed) this.place(...this.placed);
    });
    return [app, health];
  }

  private createView(isPopUp: boolean, made?: WebContents): WebContentsView {
    const { guard } = this;
    const noteError = (...error: Parameters<ErrorList['add']>): void => {
      // Another site's errors are not the app's, and may tell of the user's account there.
      if (!guard.isOtherSite(contents.getURL())) this.noteError(...error);
    };
    // A pop-up that was opened only for a download, or for a site that the user refused, has nothing to show.
    const closeIfEmpty = (): void => {
      if (isPopUp && !contents.isDestroyed() && !contents.getURL()) this.closePopUp(view);
    };
    let lastMethod = 'GET';
    const watcher: RequestWatcher = {
      admit(url, method) {
        lastMethod = method;
        return guard.admit(contents, url, method, isPopUp);
      },
      mayDownload: (item) => guard.mayDownload(item.once('done', closeIfEmpty)),
      onFailure: (url, words) => noteError('request', words, url),
    };
    const view = containedView(this.preview.scope, watcher, made);
    const contents: WebContents = view.webContents;
    guard.watch(contents, isPopUp);
    this.questions.listenTo(contents, (url) => guard.mayShow(url));
    contents.on('will-redirect', ({ url }) => url === REFUSED_URL && setImmediate(closeIfEmpty));
    contents.on(
      'console-message',
      ({ level, message, sourceId }) => level === 'error' && noteError('console', message, sourceId),
    );
    contents.on('before-input-event', this.owner.onKey);
    contents.setWindowOpenHandler((details) =>
      guard.mayPopUp(details) ? this.allowPopUp(details) : { action: 'deny' },
    );
    contents.on('did-navigate', () => this.noteAddress()).on('did-navigate-in-page', () => this.noteAddress());
    contents.on('did-navigate', () =>
      lastMethod === 'POST' ? this.posted.add(contents) : this.posted.delete(contents),
    );
    contents.on('dom-ready', () => {
      contents.setZoomFactor(this.zoom);
      this.pins.showAgain();
    });
    return view;
  }

  private allowPopUp({ url }: HandlerDetails): WindowOpenHandlerResponse {
    const createWindow = (options: object): WebContents => {
      // Chromium makes none for a link that is opened with a modifier key.
      const { webContents: made } = options as { webContents?: WebContents };
      const view = this.createView(true, made);
      const { webContents: contents } = view;
      const close = (): void => this.closePopUp(view);
      contents.once('destroyed', close).once('render-process-gone', () => setImmediate(close));
      view.setBounds(this.app.getBounds());
      this.owner.window.contentView.addChildView(view);
      this.setPopUps([...this.popUps, view]);
      if (!made) contents.loadURL(url).catch(() => {});
      return contents;
    };
    return {
      action: 'allow',
      outlivesOpener: true,
      overrideBrowserWindowOptions: { webPreferences: CONTAINED },
      createWindow,
    };
  }

  private closePopUp(view: WebContentsView): void {
    if (!this.popUps.includes(view)) return;
    this.setPopUps(this.popUps.filter((each) => each !== view));
    this.remove(view);
  }

  /** The keyboard stays with the view on top, if that had it. */
  private setPopUps(popUps: WebContentsView[]): void {
    const { window } = this.owner;
    if (window.isDestroyed()) return;
    const hadKeyboard = window.isFocused() && !window.webContents.isFocused();
    this.popUps = popUps;
    this.update();
    if (hadKeyboard && this.view.getVisible()) this.contents.focus();
  }

  private remove(view: WebContentsView): void {
    if (!this.owner.window.isDestroyed()) this.owner.window.contentView.removeChildView(view);
    view.webContents?.close();
  }

  private load(): void {
    const { url, reloadCount } = this.preview;
    this.reloadCount = reloadCount;
    this.questions.cancelAll();
    for (const view of this.popUps) this.closePopUp(view);
    // A failure comes as an event.
    if (url && this.guard.isOwn(url)) this.contents.loadURL(url).catch(() => {});
  }

  private noteAddress(): void {
    const url = this.app.webContents.getURL();
    this.note = undefined;
    if (this.guard.isOwn(url) && url !== this.preview.url) this.owner.onAddress(url);
    this.tell();
  }

  private tellStatus(): void {
    const { first } = this.questions;
    if (first?.takesKeyboard && first.id !== this.focusedQuestionId) {
      this.focusedQuestionId = first.id;
      this.owner.window.webContents.focus();
    }
    this.owner.onStatus(this.status);
  }

  private noteError(...error: Parameters<ErrorList['add']>): void {
    const [, , url] = error;
    if (this.health.current.condition === 'down' || url.endsWith('/favicon.ico')) return;
    this.errors.add(...error);
    this.tell();
  }

  private update(): void {
    const [, , isCovered = true] = this.placed ?? [];
    const isSeen = !isCovered && this.health.current.condition === 'shown';
    if (!isSeen && this.contents.isFocused()) this.owner.window.webContents.focus();
    // The views under a pop-up stay visible to Chromium, which would otherwise slow the timers that wait for it.
    for (const view of [this.app, ...this.popUps]) view.setVisible(isSeen);
    this.tell();
  }
}
