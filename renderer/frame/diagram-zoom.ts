const LEGIBLE_PX = 10.5;
const [LEAST_ZOOM, MOST_ZOOM, STEP] = [0.1, 8, 1.25];

const STYLE = `
  :host { display: block; position: sticky; top: 6px; z-index: 1; height: 0; text-align: right; line-height: 0 }
  button { width: 24px; height: 24px; margin-left: 2px; padding: 0; border: 1px solid color-mix(in srgb, currentColor 25%, Canvas);
    border-radius: 6px; background: Canvas; color: CanvasText; font: 14px/1 'Recto Text', system-ui, sans-serif;
    cursor: pointer; user-select: none }`;

/** A drawing shrinks to fit the pane only while its smallest words can be read. Past that it scrolls sideways. */
function baseWidthOf(drawing: SVGSVGElement): string {
  const { width } = drawing.viewBox.baseVal;
  const smallest = [...drawing.querySelectorAll('text, foreignObject span')].reduce(
    (least, label) => Math.min(least, Number.parseFloat(getComputedStyle(label).fontSize) || least),
    Infinity,
  );
  return width ? `clamp(${width * Math.min(1, LEGIBLE_PX / smallest)}px, 100%, ${width}px)` : '100%';
}

/** Puts a drawing in its block, with buttons that zoom it. Ctrl and the wheel, or a pinch, do so too. */
export function showZoomable(block: HTMLElement, svg: string): void {
  const view = Object.assign(document.createElement('div'), { className: 'recto-diagram', innerHTML: svg });
  const tools = document.createElement('recto-zoom');
  block.replaceChildren(tools, view);
  const drawing = view.querySelector('svg');
  if (!drawing) return;
  const baseWidth = baseWidthOf(drawing);
  let zoom = 1;
  const zoomTo = (wanted: number): void => {
    const middle = (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth;
    zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, wanted));
    drawing.style.width = `calc(${zoom} * ${baseWidth})`;
    view.scrollLeft = middle * view.scrollWidth - view.clientWidth / 2;
  };
  Object.assign(drawing.style, { width: baseWidth, maxWidth: 'none', height: 'auto' });

  const root = tools.attachShadow({ mode: 'open' });
  root.appendChild(document.createElement('style')).textContent = STYLE;
  const addButton = (textContent: string, title: string, onclick: () => void): void =>
    root.append(Object.assign(document.createElement('button'), { textContent, title, ariaLabel: title, onclick }));
  addButton('−', 'Zoom out', () => zoomTo(zoom / STEP));
  addButton('+', 'Zoom in', () => zoomTo(zoom * STEP));
  addButton('↔', 'Fit to the width', () => zoomTo((zoom * view.clientWidth) / drawing.getBoundingClientRect().width));
  view.addEventListener('wheel', (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomTo(zoom * STEP ** Math.max(-1, Math.min(1, -event.deltaY / 25)));
  });
}
