import { findAll } from './dom';

interface Mermaid {
  initialize(config: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
}

const sources = new Map<HTMLElement, string>();
let drawn = 0;

function themeVariables(darkMode: boolean): object {
  const [raised, line, text, paper] = darkMode
    ? ['#24272d', '#6d717b', '#e6e4df', '#17191d']
    : ['#f2f0eb', '#9a978e', '#25262a', '#ffffff'];
  return {
    ...{ darkMode, background: paper, fontFamily: '"Recto Text", system-ui, sans-serif', fontSize: '14px' },
    ...{
      primaryColor: raised,
      primaryBorderColor: line,
      primaryTextColor: text,
      lineColor: line,
      edgeLabelBackground: paper,
    },
  };
}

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
  // Boxes are sized to their text.
  await document.fonts.load('14px "Recto Text"').catch(() => {});
  for (const block of findAll<HTMLElement>('.mermaid')) {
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
