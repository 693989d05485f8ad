// Runs in a preview, in a world of its own, which the app's scripts cannot reach. It is given no comment's words.
import type { Rect } from '@shared/page';
import type { Pin, Spot } from '@shared/preview';
import { elementOf, rectOf, seek, selectorOf } from './spots';

const FOLLOW_MS = 250;
const WAIT_MS = 50;
const STYLE = `div { position: fixed; z-index: 2147483647; box-sizing: border-box; border: 2px solid #8b6fe0; border-radius: 4px; pointer-events: none }
  div::before { content: attr(data-number); position: absolute; top: -9px; left: -9px; width: 18px; border-radius: 9px;
    background: #6d4bc4; color: #fff; font: 600 11px/18px system-ui, sans-serif; text-align: center }`;

const layer = document.createElement('recto-pins');
const root = layer.attachShadow({ mode: 'closed' });
// The app's content policy may forbid a <style>, but not this.
root.adoptedStyleSheets = [new CSSStyleSheet()];
root.adoptedStyleSheets[0]?.replaceSync(STYLE);

let pins: { pin: Pin; element?: Element; mark: HTMLElement }[] = [];
let timer: number | undefined;

/** For each pin, where it is now, if it is on this address and its element is there. */
function pinRects(): (Rect | null)[] {
  return pins.map((each) => {
    if (each.pin.url !== location.href) return null;
    if (!each.element?.isConnected) each.element = elementOf(each.pin);
    return each.element ? rectOf(each.element, each.pin.region) : null;
  });
}

/** An edit since a pin was made may have moved its element. */
function selectorsNow(): (string | null)[] {
  return pinRects().map((rect, at) => (rect && pins[at]?.element ? selectorOf(pins[at].element) : null));
}

function draw(): void {
  for (const [at, rect] of pinRects().entries()) {
    const box = rect && {
      left: `${rect.x}px`,
      top: `${rect.y}px`,
      width: `${rect.width}px`,
      height: `${rect.height}px`,
    };
    Object.assign(pins[at]?.mark.style ?? {}, { display: rect?.width ? '' : 'none', ...box });
  }
}

function stopDrawing(): void {
  clearInterval(timer);
  removeEventListener('scroll', draw, true);
  layer.remove();
}

function showPins(given: Pin[]): void {
  stopDrawing();
  pins = given.map((pin, at) => {
    const mark = document.createElement('div');
    mark.dataset.number = String(at + 1);
    return {
      pin,
      mark,
      element: pins.find((old) => old.pin.selector === pin.selector && old.pin.quote === pin.quote)?.element,
    };
  });
  root.replaceChildren(...pins.map(({ mark }) => mark));
  if (pins.length === 0) return;
  document.documentElement.append(layer);
  draw();
  timer = window.setInterval(draw, FOLLOW_MS);
  addEventListener('scroll', draw, { capture: true, passive: true });
}

/** A page that is out of sight may get no frames. */
function nextFrames(): Promise<unknown> {
  return new Promise((done) => {
    requestAnimationFrame(() => requestAnimationFrame(done));
    setTimeout(done, 2 * WAIT_MS);
  });
}

/** So that they are in no screenshot. Gives where they were. */
async function liftPins(): Promise<(Rect | null)[]> {
  const wereDrawn = layer.isConnected;
  stopDrawing();
  if (wereDrawn) await nextFrames();
  return pinRects();
}

/** Where a spot is if it is whole on screen. With `waitMs`, it is waited for and scrolled to. */
async function locate(spot: Spot, waitMs: number): Promise<Rect | null> {
  const deadline = performance.now() + waitMs;
  while (!elementOf(spot) && performance.now() < deadline) await new Promise((done) => setTimeout(done, WAIT_MS));
  const element = elementOf(spot);
  if (!element) return null;
  if (waitMs > 0) {
    await document.fonts.ready;
    element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const { y, height } = rectOf(element, spot.region);
    if (y < 0 || y + height > innerHeight) scrollBy({ top: y, behavior: 'instant' });
    await nextFrames();
  }
  const rect = rectOf(element, spot.region);
  const isSeen = rect.width > 0 && rect.y >= 0 && rect.y + Math.min(rect.height, innerHeight / 2) <= innerHeight;
  return isSeen || waitMs > 0 ? rect : null;
}

Object.assign(globalThis, { inspector: { seek, showPins, liftPins, locate, selectorsNow } });
