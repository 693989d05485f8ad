import type { IDisposable, Terminal } from '@xterm/xterm';

/** Chromium keeps 16 WebGL contexts and drops the oldest, so only the tabs shown last hold one. */
const CONTEXTS = 4;
const FIRST_SCREEN_MS = 300;

const held = new Map<Terminal, IDisposable>();
let gpuAddon: Promise<typeof import('@xterm/addon-webgl') | undefined> | undefined;

async function loadIfGpu(): Promise<typeof import('@xterm/addon-webgl') | undefined> {
  // Asking for a context blocks until the GPU process is up, which would delay the first screen.
  await new Promise((resolve) => setTimeout(resolve, FIRST_SCREEN_MS));
  // Software WebGL is slower than the DOM.
  const context = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return context ? import('@xterm/addon-webgl') : undefined;
}

/** Draws with WebGL where there is a GPU. Without one, or once the context is lost, xterm draws with the DOM. */
export async function drawWithGpu(terminal: Terminal, onRendererChange: () => void): Promise<void> {
  gpuAddon ??= loadIfGpu();
  const module = await gpuAddon;
  if (!module || !terminal.element?.isConnected) return;
  let addon = held.get(terminal);
  held.delete(terminal);
  if (!addon) {
    const webgl = new module.WebglAddon();
    try {
      terminal.loadAddon(webgl);
    } catch {
      webgl.dispose();
      return;
    }
    // The add-on's own event comes seconds later, with black cells meanwhile.
    const onLost = (): void => {
      if (held.get(terminal) !== webgl) return;
      releaseGpu(terminal);
      onRendererChange();
    };
    terminal.element.addEventListener('webglcontextlost', () => setTimeout(onLost), { capture: true, once: true });
    addon = webgl;
    onRendererChange();
  }
  held.set(terminal, addon);
  for (const old of [...held.keys()].slice(0, -CONTEXTS)) releaseGpu(old);
}

export function releaseGpu(terminal: Terminal): void {
  held.get(terminal)?.dispose();
  held.delete(terminal);
}
