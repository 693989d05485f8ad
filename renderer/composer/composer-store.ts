import type { ComposerDraft } from '@shared/contract';
import { messageOf } from '@shared/errors';
import { create } from 'zustand';
import { takeFiles } from '../base/attachments';
import { request } from '../base/bridge';

export interface ComposerState {
  draft: ComposerDraft;
  history: string[];
  /** A sent message on show in place of the draft, which it replaces only once it is edited. */
  recalled?: { index: number; text: string };
  isSending: boolean;
  /** Why the message is still here. */
  refusal?: string;
}

const EMPTY: ComposerState = { draft: { text: '', images: [] }, history: [], isSending: false };

const useComposers = create<ReadonlyMap<string, ComposerState>>()(() => new Map());

function composerOf(id: string): ComposerState {
  return useComposers.getState().get(id) ?? EMPTY;
}

export function useComposer(id: string): ComposerState {
  return useComposers((all) => all.get(id) ?? EMPTY);
}

function updateComposer(id: string, change: Partial<ComposerState>): void {
  useComposers.setState((all) => new Map(all).set(id, { ...composerOf(id), ...change }), true);
}

export async function loadComposer(id: string): Promise<void> {
  if (useComposers.getState().has(id)) return;
  const { draft, history } = await request('composer.load', { id });
  updateComposer(id, { history });
  // What was typed while the draft was loading goes after it.
  if (draft.text || draft.images.length) editDraft(id, { ...draft, text: draft.text + composerOf(id).draft.text });
}

export function editDraft(id: string, change: Partial<ComposerDraft>): void {
  const draft = { ...composerOf(id).draft, ...change };
  updateComposer(id, { draft, refusal: undefined, recalled: undefined });
  request('composer.save', { id, draft }).catch(() => {});
}

export function recall(id: string, step: -1 | 1): void {
  const { history, recalled } = composerOf(id);
  const index = Math.max(0, (recalled?.index ?? history.length) + step);
  const text = history[index];
  updateComposer(id, { recalled: text === undefined ? undefined : { index, text } });
}

export async function attachFiles(id: string, files: File[]): Promise<void> {
  try {
    const added = await takeFiles(files);
    const { text, images } = composerOf(id).draft;
    const gap = text && added.text && !/\s$/.test(text) ? ' ' : '';
    editDraft(id, { text: text + gap + added.text, images: [...images, ...added.images] });
  } catch (error) {
    updateComposer(id, { refusal: messageOf(error) });
  }
}

/** The message stays until it has been sent, and what was typed meanwhile stays after that. */
export async function sendDraft(id: string): Promise<void> {
  const { draft: kept, isSending, history, recalled } = composerOf(id);
  const draft = { ...kept, text: recalled?.text ?? kept.text };
  if (isSending || (!draft.text.trim() && draft.images.length === 0)) return;
  updateComposer(id, { isSending: true, refusal: undefined });
  try {
    await request('composer.send', { id, draft });
    const { text, images } = composerOf(id).draft;
    editDraft(id, {
      text: !recalled && text.startsWith(draft.text) ? text.slice(draft.text.length) : text,
      images: images.filter((image) => !draft.images.includes(image)),
    });
    if (draft.text.trim())
      updateComposer(id, { history: [...history.filter((each) => each !== draft.text), draft.text] });
  } catch (error) {
    updateComposer(id, { refusal: `Not sent. ${messageOf(error)}` });
  } finally {
    updateComposer(id, { isSending: false });
  }
}
