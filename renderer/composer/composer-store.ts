import type { ComposerDraft } from '@shared/contract';
import { messageOf } from '@shared/errors';
import { create } from 'zustand';
import { takeFiles } from '../base/attachments';
import { request } from '../base/bridge';
import type { Overflow } from '../ui/LimitedTextArea';

export interface ComposerState {
  draft: ComposerDraft;
  history: string[];
  /** A sent message on show in place of the draft, which it replaces only once it is edited. */
  recalled?: { index: number; text: string };
  isSending: boolean;
  /** Why the message is still here. */
  refusal?: string;
  /** Text that the box had no room for. It is offered as a file. */
  overflow?: Overflow;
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
  const early = composerOf(id).draft;
  updateComposer(id, { draft, history });
  // What was entered while the draft was loading goes after it.
  if (early !== EMPTY.draft)
    editDraft(id, { text: draft.text + early.text, images: [...draft.images, ...early.images] });
}

export function editDraft(id: string, change: Partial<ComposerDraft>): void {
  const draft = { ...composerOf(id).draft, ...change };
  const { overflow } = composerOf(id);
  // A refused paste stays on offer while the user writes the words to go with it.
  updateComposer(id, {
    draft,
    refusal: undefined,
    recalled: undefined,
    overflow: overflow?.pasted ? overflow : undefined,
  });
  request('composer.save', { id, draft }).catch((error: unknown) =>
    updateComposer(id, { refusal: `The draft is not saved. ${messageOf(error)}` }),
  );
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

export function setOverflow(id: string, overflow: Overflow | undefined): void {
  updateComposer(id, { overflow, refusal: undefined });
}

/** Attaches the refused paste as a file; or with none, moves the box's whole text into one. */
export async function attachAsFile(id: string): Promise<void> {
  const { draft, recalled, overflow } = composerOf(id);
  const text = overflow?.pasted ?? recalled?.text ?? draft.text;
  try {
    const file = await request('composer.storeText', { text });
    const now = composerOf(id).draft;
    const isMoved = !overflow?.pasted && !recalled && now.text.startsWith(text);
    updateComposer(id, { overflow: undefined });
    editDraft(id, { text: isMoved ? now.text.slice(text.length) : now.text, images: [...now.images, file] });
  } catch (error) {
    updateComposer(id, { refusal: `Not attached. ${messageOf(error)}` });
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
