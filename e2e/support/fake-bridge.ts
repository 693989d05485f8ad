import { vi } from 'vitest';

/** Stands in for `window.recto`. Call it before importing the module under test, which is then loaded afresh. */
export function fakeBridge(handlers: Record<string, (input) => unknown>) {
  const listeners = new Map<string, Set<(payload) => void>>();
  const calls: [name: string, input: unknown][] = [];
  const on = (name: string, listener: (payload) => void) => {
    listeners.set(name, (listeners.get(name) ?? new Set()).add(listener));
    return () => listeners.get(name).delete(listener);
  };
  const request = async (name: string, input: unknown) => {
    calls.push([name, input]);
    try {
      return { value: await handlers[name]?.(input) };
    } catch (error) {
      return { error: error.message };
    }
  };
  const storage = new Map<string, string>();
  const localStorage = { getItem: (key) => storage.get(key) ?? null, setItem: (key, text) => storage.set(key, text) };
  vi.stubGlobal('localStorage', localStorage);
  vi.stubGlobal('document', { activeElement: null, hasFocus: () => true });
  vi.stubGlobal('window', {
    recto: { request, on },
    localStorage,
    addEventListener: on,
    removeEventListener: () => {},
    matchMedia: () => ({ matches: false, addEventListener: () => {} }),
    setTimeout,
  });
  vi.resetModules();
  return {
    emit(name: string, payload?: unknown): void {
      for (const listener of listeners.get(name) ?? []) listener(payload);
    },
    inputsOf: (name: string) => calls.flatMap(([called, input]) => (called === name ? [input] : [])),
  };
}
