import { create } from 'zustand';
import { persist } from 'zustand/middleware';

const useAll = create<{ texts: Record<string, string | undefined> }>()(
  persist(() => ({ texts: {} }), { name: 'unsent' }),
);

export function setUnsent(key: string, text: string): void {
  useAll.setState(({ texts }) => ({ texts: { ...texts, [key]: text || undefined } }));
}

export function unsentUnder(prefix: string): [key: string, text: string][] {
  return Object.entries(useAll.getState().texts).flatMap(([key, text]) =>
    key.startsWith(prefix) && text ? [[key, text]] : [],
  );
}

/** Words in a box that can close before they are sent. They outlast the box and the window. */
export function useUnsent(key: string): [string, (text: string) => void] {
  return [useAll(({ texts }) => texts[key] ?? ''), (text) => setUnsent(key, text)];
}
