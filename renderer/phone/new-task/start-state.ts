import { create } from 'zustand';

/** It outlasts the screen, so that leaving and coming back cannot start the same task twice. */
export const useStart = create<{ isUnderWay?: boolean; problem?: string; mayGoUnfetched?: boolean }>()(() => ({}));
