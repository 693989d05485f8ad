import { isOnPhone } from './facts';

const STYLE = `
  :host { all: initial; position: absolute; top: 0; left: 0; z-index: 2147483647 }
  div > * { position: absolute; white-space: nowrap }
  button { padding: 0 6px; border: 0; border-radius: 9px; background: #b7a2ee; color: #1b1305; cursor: pointer;
    font: 600 11px/17px 'Recto Text', system-ui, sans-serif; user-select: none }
  .offer { padding: 4px 10px; border-radius: 7px; font-size: 12px; box-shadow: 0 2px 10px #0005 }
  .outline { border-radius: 4px; outline: 2px solid #b7a2ee; background: #b7a2ee1a; pointer-events: none }`;
const TOUCH_STYLE = '.offer { padding: 0 16px; border-radius: 9px; font-size: 15px; line-height: 44px }';

const overlay = document.createElement('recto-overlay');
const root = overlay.attachShadow({ mode: 'open' });
root.appendChild(document.createElement('style')).textContent = STYLE + (isOnPhone ? TOUCH_STYLE : '');

export function isOnOverlay({ target }: Event): boolean {
  return target === overlay;
}

/** A layer above the page, out of reach of its styles. */
export class Layer {
  private readonly element = root.appendChild(document.createElement('div'));

  clear(): void {
    this.element.replaceChildren();
  }

  /** `x` and `y` are in the viewport now; the element then scrolls with the page. */
  add<Tag extends 'button' | 'span'>(tag: Tag, className: string, x: number, y: number): HTMLElementTagNameMap[Tag] {
    if (!overlay.isConnected) document.documentElement.append(overlay);
    const element = this.element.appendChild(document.createElement(tag));
    const origin = overlay.getBoundingClientRect();
    element.className = className;
    Object.assign(element.style, { left: `${x - origin.left}px`, top: `${y - origin.top}px` });
    return element;
  }

  outline({ left, top, width, height }: DOMRect): void {
    Object.assign(this.add('span', 'outline', left, top).style, { width: `${width}px`, height: `${height}px` });
  }
}
