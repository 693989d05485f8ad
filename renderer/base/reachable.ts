import { create } from 'zustand';

/** False while a phone cannot reach the computer. What it shows is then the last that it heard. */
export const useIsReachable = create<boolean>()(() => true);

export const UNREACHABLE = 'The computer cannot be reached.';
