// Where a message's draft is kept. A phone keeps its own, which needs no connection and leaves the desk's alone.
import { ComposerDraft } from '@shared/composer';
import type { RequestOutput } from '@shared/contract';
import { isPhone, request } from '../base/bridge';
import { keepText, keptValue } from '../base/kept-text';

function keyOf(id: string): string {
  return `message ${id}`;
}

export async function loadDraft(id: string): Promise<RequestOutput<'composer.load'>> {
  if (!isPhone) return request('composer.load', { id });
  return { draft: keptValue(keyOf(id), ComposerDraft) ?? { text: '', images: [] }, history: [] };
}

export async function saveDraft(id: string, draft: ComposerDraft): Promise<void> {
  if (isPhone) keepText(keyOf(id), draft.text || draft.images.length > 0 ? JSON.stringify(draft) : null);
  else await request('composer.save', { id, draft });
}
