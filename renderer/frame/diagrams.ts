import { themeVariables } from './diagram-theme';
import { findAll } from './dom';

interface Mermaid {
  initialize(config: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
}

const sources = new Map<HTMLElement, string>();
let drawn = 0;

/** Draws the page's Mermaid blocks, if it came with the library. One that is wrong keeps its source, with the reason. */
export async function drawDiagrams(onError: (message: string) => void): Promise<void> {
  const mermaid = Reflect.get(globalThis, 'mermaid') as Mermaid | undefined;
  if (typeof mermaid?.render !== 'function') return;
  const scheme = getComputedStyle(document.body).colorScheme;
  const isDark = scheme === 'dark' || (scheme !== 'light' && matchMedia('(prefers-color-scheme: dark)').matches);
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: 'strict',
    suppressErrorRendering: true,
    theme: 'base',
    look: 'classic',
    themeVariables: themeVariables(isDark),
  });
  // Boxes are sized to their text, and would be the wrong size if the font came later.
  await document.fonts.load('14px "Recto Text"').catch(() => {});
  // A finished drawing has the class too, and must not be taken for a source.
  for (const block of findAll<HTMLElement>('.mermaid:not(svg)')) {
    const source = sources.get(block) ?? block.textContent;
    sources.set(block, source);
    try {
      block.innerHTML = (await mermaid.render(`recto-diagram-${++drawn}`, source)).svg;
    } catch (error) {
      const message = `Mermaid: ${error instanceof Error ? error.message : String(error)}`;
      block.textContent = `${source}\n${message}`;
      onError(message);
    }
  }
}
