import { isLight } from './colors';
import { themeVariables } from './diagram-theme';
import { showZoomable } from './diagram-zoom';
import { findAll } from './dom';

interface Mermaid {
  initialize(config: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
}

/** A Gantt chart is drawn to its block's width, but no narrower than leaves room for its bars. */
const LEAST_GANTT_WIDTH = 440;

const sources = new Map<HTMLElement, string>();
let drawn = 0;

/** Mermaid leaves a fixed margin for the names of a Gantt chart's sections, and a long one runs over the bars. */
function ganttMargin(source: string): number {
  const names = source.match(/(?<=^[ \t]{0,40}section ).*/gm) ?? [];
  return Math.min(220, 30 + 6.5 * Math.max(0, ...names.map((name) => name.trim().length)));
}

function configFor(block: HTMLElement, source: string): object {
  return {
    startOnLoad: false,
    securityLevel: 'strict',
    suppressErrorRendering: true,
    theme: 'base',
    look: 'classic',
    themeVariables: themeVariables(isLight(getComputedStyle(block).color) === true),
    gantt: {
      useWidth: Math.max(LEAST_GANTT_WIDTH, block.clientWidth),
      leftPadding: ganttMargin(source),
      rightPadding: 30,
      fontSize: 12,
      sectionFontSize: 12,
    },
  };
}

/** Mermaid labels about ten dates on an axis, however little room they have. */
function thinOutDates(block: HTMLElement): void {
  const labels = [...block.querySelectorAll<SVGElement>('.grid .tick text')];
  const [first, second] = labels.map((label) => label.getBoundingClientRect());
  const every = first && second ? Math.ceil((first.width + 4) / Math.abs(second.left - first.left)) : 1;
  for (const [at, label] of labels.entries()) if (at % every) label.style.visibility = 'hidden';
}

/** Draws the page's Mermaid blocks. One that is wrong keeps its source, with the reason. */
export async function drawDiagrams(onError: (message: string) => void): Promise<void> {
  const mermaid = Reflect.get(globalThis, 'mermaid') as Mermaid | undefined;
  // A phone may have failed to fetch it. The blocks then keep their source.
  if (!mermaid) return;
  // At once, or Mermaid's own listener would start on the same blocks.
  mermaid.initialize({ startOnLoad: false });
  // Boxes are sized to their text, and would be the wrong size if the font came later.
  await document.fonts.load('14px "Recto Text"').catch(() => {});
  // A finished drawing has the class too, and must not be taken for a source.
  for (const block of findAll<HTMLElement>('.mermaid:not(svg)')) {
    // The page's own script may run Mermaid as well. This is the mark by which it passes over a block, and we do.
    if (block.dataset.processed && !sources.has(block)) continue;
    block.dataset.processed = 'true';
    const source = sources.get(block) ?? block.textContent;
    sources.set(block, source);
    try {
      mermaid.initialize(configFor(block, source));
      showZoomable(block, (await mermaid.render(`recto-diagram-${++drawn}`, source)).svg);
      thinOutDates(block);
    } catch (error) {
      const message = `Mermaid: ${error instanceof Error ? error.message : String(error)}`;
      block.textContent = `${source}\n${message}`;
      onError(message);
    }
  }
}
