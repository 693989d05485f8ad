import { z } from 'zod';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

const DiffLook = z.object({ isSplit: z.boolean().catch(true), ignoresWhitespace: z.boolean().catch(false) });
type DiffLook = z.infer<typeof DiffLook>;

/** How diffs are shown, for every tab. */
export const useDiffLook = create<DiffLook>()(
  persist((): DiffLook => DiffLook.parse({}), {
    name: 'changes',
    merge: (stored, initial) => DiffLook.catch(initial).parse(stored),
  }),
);

export function toggleLook(name: keyof DiffLook): void {
  useDiffLook.setState((look) => ({ [name]: !look[name] }));
}
