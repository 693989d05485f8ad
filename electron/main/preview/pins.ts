import { Rect } from '@shared/page';
import { Found, type Pin, type Seek } from '@shared/preview';
import type { BrowserWindow, WebContentsView } from 'electron';
import { z } from 'zod';
import { containedView, inspect, inTime, pictureOf } from './contained-view';
import type { ViewGuard } from './view-guard';

const ELEMENT_WAIT_MS = 2500;
const LOAD_MS = 15_000;

/** The preview that the pins are on. */
interface Surface {
  window: BrowserWindow;
  guard: ViewGuard;
  /** The one on top, which the user sees. */
  view(): WebContentsView;
  scope(): string;
  zoom(): number;
  remove(view: WebContentsView): void;
}

function scaled({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x * by, y: y * by, width: width * by, height: height * by };
}

/** Marks a preview's commented elements, finds them again and takes their pictures. Rectangles are in the window's pixels. */
export class Pins {
  private pins: Pin[] = [];

  constructor(private readonly surface: Surface) {}

  private get view(): WebContentsView {
    return this.surface.view();
  }

  /** For a page that has just loaded. */
  showAgain(): void {
    if (this.pins.length > 0) this.show(this.pins);
  }

  show(pins: Pin[]): void {
    this.pins = pins;
    // A page that is still loading gets them when it is ready. They quote the app, which another site must not learn.
    if (this.surface.guard.isOtherSite(this.view.webContents.getURL())) return;
    inspect(this.view, z.void(), 'showPins', pins).catch(() => {});
  }

  /** In the order of the pins; null for one that is not here now. */
  selectorsNow(): Promise<(string | null)[]> {
    return inspect(this.view, z.array(Found.shape.selector.nullable()), 'selectorsNow').catch(() => []);
  }

  picture(): Promise<Uint8Array> {
    return pictureOf(this.view);
  }

  /** A picture of it as it is, without the pins, and where those are. They stay off until `show`. */
  async freeze(): Promise<{ picture: Uint8Array; url: string; pins: (Rect | null)[] }> {
    const pins = this.pins.length > 0 ? await inspect(this.view, z.array(Rect.nullable()), 'liftPins') : [];
    return {
      picture: await pictureOf(this.view),
      url: this.view.webContents.getURL(),
      pins: pins.map((rect) => rect && scaled(rect, this.surface.zoom())),
    };
  }

  async seek(wanted: Seek): Promise<Found | undefined> {
    const found = await inspect(
      this.view,
      Found.optional(),
      'seek',
      'at' in wanted ? { at: scaled(wanted.at, 1 / this.surface.zoom()) } : wanted,
    );
    return found && { ...found, rect: scaled(found.rect, this.surface.zoom()) };
  }

  /** A picture that has a pin's element in it as that is now. Undefined if it has gone. */
  async pictureWith(pin: Pin): Promise<{ picture: Uint8Array; rect: Rect; width: number } | undefined> {
    const { width, height } = this.view.getBounds();
    const here =
      this.view.webContents.getURL() === pin.url && (await inspect(this.view, Rect.nullable(), 'locate', pin, 0));
    if (here) {
      const { picture } = await this.freeze().finally(() => this.show(this.pins));
      return { picture, rect: scaled(here, this.surface.zoom()), width };
    }
    // In a second view, so that the user's own neither scrolls nor leaves its address.
    const other = containedView(this.surface.scope(), {
      admit: async (url) => this.surface.guard.mayShow(url),
      mayDownload: () => false,
      onFailure: () => {},
    });
    this.surface.window.contentView.addChildView(other);
    // A view that has never been seen draws nothing, so one pixel of this one lies in the window.
    other.setBounds({ ...this.view.getBounds(), x: 1 - width, y: 1 - height });
    other.setVisible(true);
    try {
      await inTime(other.webContents.loadURL(pin.url), LOAD_MS);
      other.webContents.setZoomFactor(this.surface.zoom());
      const rect = await inspect(other, Rect.nullable(), 'locate', pin, ELEMENT_WAIT_MS);
      return rect ? { picture: await pictureOf(other), rect: scaled(rect, this.surface.zoom()), width } : undefined;
    } finally {
      this.surface.remove(other);
    }
  }
}
