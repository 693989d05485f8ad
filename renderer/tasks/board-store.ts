import { create } from 'zustand';

/** The Tasks view's selection, which the commands for a task act on while that view is shown. */
export const useBoard = create<{ selectedId?: string }>()(() => ({}));
