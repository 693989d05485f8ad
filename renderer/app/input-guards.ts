import { isDialogOpen } from '../ui/Dialog';

/** The usual double-click time of each system. */
const DOUBLE_CLICK_MS = 500;
const SHIELD_PIXELS = 12;
/** What acts on one click. A button that is meant to be pressed again and again is marked `data-repeats`. */
const CONTROLS = 'button:not([data-repeats]), .menu-item, .dialog-overlay, .tab-close, .tab-port';
const PRESS_EVENTS = ['pointerdown', 'mousedown', 'mouseup', 'click', 'dblclick'] as const;

function controlOf({ target }: Event): Element | null {
  return target instanceof Element ? target.closest(CONTROLS) : null;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * A double click's first press may close a dialog or a tab, and the second would land on whatever is there by then.
 * That may be a page's frame, whose events we never see, so the spot is covered as soon as the control leaves it.
 */
function guardDoubleClicks(): void {
  const shield = Object.assign(document.createElement('div'), { className: 'click-shield' });
  let frame = 0;
  const watchSpot = (control: Element, { clientX: x, clientY: y, timeStamp }: PointerEvent): void => {
    const [left, top, size] = [x - SHIELD_PIXELS / 2, y - SHIELD_PIXELS / 2, SHIELD_PIXELS].map((at) => `${at}px`);
    Object.assign(shield.style, { left, top, width: size, height: size });
    const look = (): void => {
      if (performance.now() - timeStamp > DOUBLE_CLICK_MS) shield.remove();
      else {
        if (!shield.isConnected && !control.contains(document.elementFromPoint(x, y))) document.body.append(shield);
        frame = requestAnimationFrame(look);
      }
    };
    frame = requestAnimationFrame(look);
  };
  const onPress = (event: MouseEvent): void => {
    const control = controlOf(event);
    if (event.target === shield || (control && event.detail > 1)) swallow(event);
    else if (event.type === 'pointerdown') {
      cancelAnimationFrame(frame);
      shield.remove();
      if (control) watchSpot(control, event as PointerEvent);
    }
  };
  for (const type of PRESS_EVENTS) window.addEventListener(type, onPress, true);
}

/** An Enter or Escape that closes a dialog, and is held a moment too long, would go on into the terminal behind it. */
function guardHeldKeys(): void {
  let beganInDialog = false;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!event.repeat) beganInDialog = isDialogOpen();
    else if (beganInDialog && !isDialogOpen()) swallow(event);
  };
  window.addEventListener('keydown', onKeyDown, true);
}

export function guardInput(): void {
  guardDoubleClicks();
  guardHeldKeys();
}
