import { Rect } from '@shared/page';
import { Found, isLoopback, type Pin, type Seek, type TabPreview, type ViewStatus } from '@shared/preview';
import { type BrowserWindow, type Event, type Input, shell, type WebContentsView } from 'electron';
import { z } from 'zod';
import type { Dial } from '../../remote/forwards';
import { batch } from '../../system/scheduling';
import { containedView, inspect, inTime, pictureOf } from './contained-view';
import { ErrorList } from './error-list';
import { Health } from './health';

/** How long after a click or key a link still counts as the user's. */
const GESTURE_MS = 1000;
const TELL_MS = 100;
const ELEMENT_WAIT_MS = 2500;
const LOAD_MS = 15_000;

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

function scaled({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x * by, y: y * by, width: width * by, height: height * by };
}

/** One checkout's preview: a browser's view that lies over the pane. Rectangles come and go in the window's pixels. */
export class PreviewView {
  private readonly errors = new ErrorList();
  private readonly view: WebContentsView;
  private readonly health: Health;
  private readonly tell = batch(
    () => this.view.webContents?.isDestroyed() === false && this.owner.onStatus(this.status),
    TELL_MS,
  );
  private reloadCount: number | undefined;
  private isWanted = false;
  private zoom = 1;
  private pins: Pin[] = [];
  private note: string | undefined;
  private touchedAt = Number.NEGATIVE_INFINITY;

  constructor(
    public preview: TabPreview,
    private readonly owner: ViewOwner,
  ) {
    this.view = containedView(preview.scope, {
      mayShow: (url) => this.mayShow(url),
      onFailure: (url, words) => this.noteError('request', words, url),
    });
    const { contents } = this;
    this.health = new Health(contents, {
      dial: owner.dial,
      address: () => this.preview.url,
      reload: () => this.load(),
      changed: () => this.update(),
    });
    contents.on(
      'console-message',
      ({ level, message, sourceId }) => level === 'error' && this.noteError('console', message, sourceId),
    );
    contents.on('before-input-event', owner.onKey);
    contents.on('input-event', (_event, { type }) => {
      if (['mouseDown', 'mouseUp', 'rawKeyDown', 'keyDown', 'gestureTap'].includes(type))
        this.touchedAt = performance.now();
    });
    const keepIn = (event: Event<{ url: string; isMainFrame: boolean }>): void => {
      if (!event.isMainFrame || this.mayShow(event.url)) return;
      event.preventDefault();
      this.sendElsewhere(event.url);
    };
    contents.on('will-navigate', keepIn).on('will-redirect', keepIn);
    contents.setWindowOpenHandler(({ url }) => {
      if (!this.mayShow(url)) this.sendElsewhere(url);
      else if (this.takeGesture()) this.load(url);
      return { action: 'deny' };
    });
    contents.on('did-navigate', () => this.noteAddress()).on('did-navigate-in-page', () => this.noteAddress());
    contents.on('dom-ready', () => {
      contents.setZoomFactor(this.zoom);
      if (this.pins.length > 0) this.showPins(this.pins);
    });
  }

  get contents(): WebContentsView['webContents'] {
    return this.view.webContents;
  }

  get status(): ViewStatus {
    return {
      ...this.health.current,
      note: this.note,
      canGoBack: this.contents.navigationHistory.canGoBack(),
      errors: this.errors.all,
    };
  }

  /** `pageWidth` is the width that the page is to believe it has, if that is more than it gets. */
  place(bounds: Rect, pageWidth: number | undefined, isCovered: boolean): void {
    const [x = 0, y = 0, width = 0, height = 0] = [bounds.x, bounds.y, bounds.width, bounds.height].map(Math.round);
    const { contentView } = this.owner.window;
    if (!contentView.children.includes(this.view)) contentView.addChildView(this.view);
    this.view.setBounds({ x, y, width, height });
    this.zoom = Math.min(1, width / (pageWidth ?? width)) || 1;
    this.contents.setZoomFactor(this.zoom);
    this.isWanted = !isCovered;
    this.health.watch(true);
    if (this.reloadCount !== this.preview.reloadCount) this.load();
    this.update();
  }

  hide(): void {
    this.isWanted = false;
    this.health.watch(false);
    this.update();
    // One that is merely invisible still draws a frame each second.
    this.owner.window.contentView.removeChildView(this.view);
  }

  reload(): void {
    const { condition } = this.health.current;
    if (condition === 'hung') {
      this.contents.once('render-process-gone', () => setImmediate(() => this.load()));
      this.contents.forcefullyCrashRenderer();
    } else if (condition === 'shown') this.contents.reload();
    else this.load();
  }

  clearErrors(): void {
    this.errors.clear();
    this.tell();
  }

  showPins(pins: Pin[]): void {
    this.pins = pins;
    // A page that is still loading gets them when it is ready.
    inspect(this.view, z.void(), 'showPins', pins).catch(() => {});
  }

  /** In the order of the pins; null for one that is not here now. */
  selectorsNow(): Promise<(string | null)[]> {
    return inspect(this.view, z.array(Found.shape.selector.nullable()), 'selectorsNow').catch(() => []);
  }

  picture(): Promise<Uint8Array> {
    return pictureOf(this.view);
  }

  /** A picture of it as it is, without the pins, and where those are. They stay off until `showPins`. */
  async freeze(): Promise<{ picture: Uint8Array; url: string; pins: (Rect | null)[] }> {
    const pins = this.pins.length > 0 ? await inspect(this.view, z.array(Rect.nullable()), 'liftPins') : [];
    return {
      picture: await pictureOf(this.view),
      url: this.contents.getURL(),
      pins: pins.map((rect) => rect && scaled(rect, this.zoom)),
    };
  }

  async seek(wanted: Seek): Promise<Found | undefined> {
    const found = await inspect(
      this.view,
      Found.optional(),
      'seek',
      'at' in wanted ? { at: scaled(wanted.at, 1 / this.zoom) } : wanted,
    );
    return found && { ...found, rect: scaled(found.rect, this.zoom) };
  }

  /** A picture that has a pin's element in it as that is now. Undefined if it has gone. */
  async pictureWith(pin: Pin): Promise<{ picture: Uint8Array; rect: Rect; width: number } | undefined> {
    const { width, height } = this.view.getBounds();
    const here = this.contents.getURL() === pin.url && (await inspect(this.view, Rect.nullable(), 'locate', pin, 0));
    if (here) {
      const { picture } = await this.freeze().finally(() => this.showPins(this.pins));
      return { picture, rect: scaled(here, this.zoom), width };
    }
    // In a second view, so that the user's own neither scrolls nor leaves its address.
    const other = containedView(this.preview.scope, { mayShow: (url) => this.mayShow(url), onFailure: () => {} });
    this.owner.window.contentView.addChildView(other);
    // A view that has never been seen draws nothing, so one pixel of this one lies in the window.
    other.setBounds({ ...this.view.getBounds(), x: 1 - width, y: 1 - height });
    other.setVisible(true);
    try {
      await inTime(other.webContents.loadURL(pin.url), LOAD_MS);
      other.webContents.setZoomFactor(this.zoom);
      const rect = await inspect(other, Rect.nullable(), 'locate', pin, ELEMENT_WAIT_MS);
      return rect ? { picture: await pictureOf(other), rect: scaled(rect, this.zoom), width } : undefined;
    } finally {
      this.remove(other);
    }
  }

  dispose(): void {
    this.health.watch(false);
    this.remove(this.view);
  }

  private remove(view: WebContentsView): void {
    if (!this.owner.window.isDestroyed()) this.owner.window.contentView.removeChildView(view);
    view.webContents?.close();
  }

  private mayShow(url: string): boolean {
    return isLoopback(url) && this.preview.origins.includes(new URL(url).origin);
  }

  private load(url = this.preview.url): void {
    this.reloadCount = this.preview.reloadCount;
    // A failure comes as an event.
    if (url && this.mayShow(url)) this.contents.loadURL(url).catch(() => {});
  }

  /** One click opens one link. */
  private takeGesture(): boolean {
    const isRecent = performance.now() - this.touchedAt < GESTURE_MS;
    this.touchedAt = Number.NEGATIVE_INFINITY;
    return isRecent;
  }

  private sendElsewhere(url: string): void {
    const isWeb = /^https?:\/\//.test(url);
    if (isLoopback(url)) this.owner.onOtherOrigin(url);
    else if (isWeb && this.takeGesture()) shell.openExternal(url).catch(() => {});
    else
      this.note = `It tried to go to ${(isWeb && URL.parse(url)?.host) || url.slice(0, 60)}, which is not a loopback address.`;
    this.tell();
  }

  private noteAddress(): void {
    const url = this.contents.getURL();
    this.note = undefined;
    if (this.mayShow(url) && url !== this.preview.url) this.owner.onAddress(url);
    this.tell();
  }

  private noteError(...error: Parameters<ErrorList['add']>): void {
    const [, , url] = error;
    if (this.health.current.condition === 'down' || url.endsWith('/favicon.ico')) return;
    this.errors.add(...error);
    this.tell();
  }

  private update(): void {
    const isSeen = this.isWanted && this.health.current.condition === 'shown';
    if (!isSeen && this.contents.isFocused()) this.owner.window.webContents.focus();
    this.view.setVisible(isSeen);
    this.tell();
  }
}
