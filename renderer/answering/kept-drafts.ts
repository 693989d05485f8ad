// On a phone, the drafts that have edits which the computer has not taken yet. They outlast the app.
import { Draft, Target, targetKey } from '@shared/answering';
import { z } from 'zod';
import { bridge, isPhone } from '../base/bridge';
import { keepText, keptValue } from '../base/kept-text';

const KEPT = 'unsaved-drafts';

/** `confirmed` is the draft as the computer last had it. */
const KeptDraft = z.object({ target: Target, confirmed: Draft, draft: Draft });
type KeptDraft = z.infer<typeof KeptDraft>;

/** By target: what saves its draft. Of several controllers, the one that was edited last does. */
const savers = new Map<string, () => void>();

export function keptDrafts(): KeptDraft[] {
  return (isPhone && keptValue(KEPT, z.array(KeptDraft))) || [];
}

export function keptDraft(target: Target): KeptDraft | undefined {
  return keptDrafts().find((kept) => targetKey(kept.target) === targetKey(target));
}

function replace(target: Target, by: KeptDraft[]): void {
  const others = keptDrafts().filter((kept) => targetKey(kept.target) !== targetKey(target));
  keepText(KEPT, JSON.stringify([...others, ...by]));
}

/** `save` is called each time that the computer can be reached again, even if the draft is no longer on show. */
export function keepDraft(kept: KeptDraft, save: () => void): void {
  if (!isPhone) return;
  savers.set(targetKey(kept.target), save);
  replace(kept.target, [kept]);
}

/** Call once `save` has succeeded. */
export function forgetDraft(target: Target, save: () => void): void {
  if (savers.get(targetKey(target)) !== save) return;
  savers.delete(targetKey(target));
  replace(target, []);
}

bridge.on('reconnected', () => {
  for (const save of savers.values()) save();
});
