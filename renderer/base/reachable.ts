import { messageOf } from '@shared/errors';
import { create } from 'zustand';

/** False while a phone cannot reach the computer. What it shows is then the last that it heard. */
export const useIsReachable = create<boolean>()(() => true);

export const UNREACHABLE = 'The computer cannot be reached.';
export const IN_DOUBT = 'Recto was restarted before it replied. Look whether this arrived before you send it again.';
export const ONLY_AT_DESK = 'That can be done only at the desk.';
export const NOT_SENT = 'Not sent.';

export function describeUnsent(error: unknown): string {
  const why = messageOf(error);
  return why === IN_DOUBT ? why : `${NOT_SENT} ${why}`;
}
