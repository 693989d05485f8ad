import { create } from 'zustand';
import { persist } from 'zustand/middleware';

const useAll = create<{ texts: Record<string, string | undefined> }>()(
  persist(() => ({ texts: {} }), { name: 'unsent' }),
);

/** Words in a box that can close before they are sent. They outlast the box and the window. */
export function useUnsent(key: string): [string, (text: string) => void] {
  const text = useAll(({ texts }) => texts[key] ?? '');
  return [text, (next) => useAll.setState(({ texts }) => ({ texts: { ...texts, [key]: next || undefined } }))];
}
