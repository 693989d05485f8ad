import type { Terminal } from '@xterm/xterm';
import { useApp } from '../base/app-store';

/** Chromium keeps 16 WebGL contexts and drops the oldest, so only the tabs shown last hold one. */
const CONTEXTS = 4;
const FIRST_SCREEN_MS = 300;

type WebglModule = typeof import('@xterm/addon-webgl');

/** For each terminal that draws with WebGL, what gives it up. The one that was shown last comes last. */
const held = new Map<Terminal, () => void>();
let gpuModule: Promise<WebglModule | undefined> | undefined;

async function loadIfGpu(): Promise<WebglModule | undefined> {
  // Asking for a context blocks until the GPU process is up, which would delay the first screen.
  await new Promise((resolve) => setTimeout(resolve, FIRST_SCREEN_MS));
  // Software WebGL is slower than the DOM.
  const context = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return context ? import('@xterm/addon-webgl') : undefined;
}

function start(terminal: Terminal, element: HTMLElement, { WebglAddon }: WebglModule): (() => void) | undefined {
  const addon = new WebglAddon();
  try {
    terminal.loadAddon(addon);
  } catch {
    addon.dispose();
    return undefined;
  }
  // The add-on's own event comes seconds later, with black cells meanwhile.
  const onLost = (): void => releaseGpu(terminal);
  element.addEventListener('webglcontextlost', onLost, true);
  return () => {
    element.removeEventListener('webglcontextlost', onLost, true);
    addon.dispose();
  };
}

/**
 * Draws a terminal that is on show with WebGL, if there is a GPU and the setting allows. Otherwise xterm draws with
 * the DOM, as it does from when a context is lost until the terminal is next shown.
 */
export async function chooseRenderer(terminal: Terminal): Promise<void> {
  const isWanted = (): boolean => useApp.getState().settings.gpu;
  if (!isWanted()) return releaseGpu(terminal);
  gpuModule ??= loadIfGpu();
  const module = await gpuModule;
  if (!module || !isWanted() || !terminal.element?.isConnected) return;
  const release = held.get(terminal) ?? start(terminal, terminal.element, module);
  held.delete(terminal);
  if (release) held.set(terminal, release);
  for (const old of [...held.keys()].slice(0, -CONTEXTS)) releaseGpu(old);
}

export function releaseGpu(terminal: Terminal): void {
  held.get(terminal)?.();
  held.delete(terminal);
}
