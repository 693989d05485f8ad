import type { ComposerDraft } from '@shared/composer';
import { messageOf } from '@shared/errors';
import { create } from 'zustand';
import { isFront } from '../base/app-store';
import { takeFiles } from '../base/attachments';
import { isPhone, request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { describeUnsent, NOT_SENT } from '../base/reachable';
import { viewInFront } from '../base/view';
import type { Overflow } from '../ui/LimitedTextArea';
import { loadDraft, saveDraft } from './stored-drafts';

export interface ComposerState {
  draft: ComposerDraft;
  history: string[];
  /** What is on show in place of the draft. `index` counts through the history, and on through the draft's rewrites. */
  recalled?: { index: number; text: string; isEdited?: boolean };
  isSending: boolean;
  /** Why the message is still here. */
  refusal?: string;
  /** The session could take no message when this one was refused, or since. */
  awaitsReadiness?: boolean;
  /** Text that the box had no room for. It is offered as a file. */
  overflow?: Overflow;
}

const EMPTY: ComposerState = { draft: { text: '', images: [] }, history: [], isSending: false };

const useComposers = create<ReadonlyMap<string, ComposerState>>()(() => new Map());

/** A second load would take the first one's draft for something just typed, and double it. */
const loading = new Set<string>();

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
  if (useComposers.getState().has(id) || loading.has(id)) return;
  loading.add(id);
  const { draft, history } = await loadDraft(id).finally(() => loading.delete(id));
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
    overflow: overflow?.pasted ? overflow : undefined,
  });
  saveDraft(id, draft).catch((error: unknown) =>
    updateComposer(id, { refusal: `The draft is not saved. ${messageOf(error)}` }),
  );
}

/** Changes the text on show. An edit of a sent message is kept beside the draft, and never in its place. */
export function writeMessage(id: string, text: string): void {
  const { draft, history, recalled } = composerOf(id);
  const { rewrites = [] } = draft;
  if (!recalled || (recalled.index < history.length && !draft.text)) {
    updateComposer(id, { recalled: undefined });
    editDraft(id, { text });
    return;
  }
  const at = rewriteOf(composerOf(id));
  updateComposer(id, { recalled: { index: history.length + at, text, isEdited: true } });
  editDraft(id, { rewrites: rewrites.toSpliced(at, 1, text) });
}

/** The index among the rewrites that the recalled text has, or would get. */
function rewriteOf({ draft, history, recalled }: ComposerState): number {
  return recalled && recalled.index >= history.length ? recalled.index - history.length : (draft.rewrites?.length ?? 0);
}

export function recall(id: string, step: -1 | 1): void {
  const { draft, history, recalled } = composerOf(id);
  const texts = [...history, ...(draft.rewrites ?? [])];
  const from = recalled?.index ?? texts.length;
  // A rewrite that was emptied is passed over.
  const index =
    step < 0 ? texts.findLastIndex((text, at) => text && at < from) : texts.findIndex((text, at) => text && at > from);
  const text = texts[index];
  if (text !== undefined || step > 0)
    updateComposer(id, { recalled: text === undefined ? undefined : { index, text } });
}

export async function attachFiles(id: string, files: File[]): Promise<void> {
  try {
    const added = await takeFiles(id, files);
    const { draft, recalled } = composerOf(id);
    const { text } = recalled ?? draft;
    if (added.text) writeMessage(id, text + (/\S$/.test(text) ? ' ' : '') + added.text);
    editDraft(id, { images: [...draft.images, ...added.images] });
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
    const file = await request('composer.storeText', { id, text });
    const now = composerOf(id).draft;
    const isMoved = !overflow?.pasted && !recalled && now.text.startsWith(text);
    updateComposer(id, { overflow: undefined, recalled: overflow?.pasted ? composerOf(id).recalled : undefined });
    editDraft(id, { text: isMoved ? now.text.slice(text.length) : now.text, images: [...now.images, file] });
  } catch (error) {
    updateComposer(id, { refusal: `Not attached. ${messageOf(error)}` });
  }
}

/** Gives whether it was sent. */
export async function sendDraft(
  id: string,
  way: 'composer.send' | 'composer.queue' = 'composer.send',
): Promise<boolean> {
  const { draft: kept, isSending, recalled } = composerOf(id);
  const draft = { text: recalled?.text ?? kept.text, images: kept.images };
  if (isSending || (!draft.text.trim() && draft.images.length === 0)) return false;
  return followSending(id, draft, request(way, { id, draft }));
}

/** The message stays until it has been sent, and what was typed meanwhile stays after that. */
export async function followSending(id: string, draft: ComposerDraft, sending: Promise<unknown>): Promise<boolean> {
  const { draft: kept, history, recalled } = composerOf(id);
  const rewrite = recalled && rewriteOf(composerOf(id));
  const withoutSent = (text: string): string => (text.startsWith(draft.text) ? text.slice(draft.text.length) : text);
  updateComposer(id, { isSending: true, refusal: undefined });
  try {
    await sending;
    const { text, images, rewrites } = composerOf(id).draft;
    updateComposer(id, { recalled: undefined });
    editDraft(id, {
      text: recalled && kept.text ? text : withoutSent(text),
      rewrites: rewrites?.map((each, at) => (at === rewrite ? withoutSent(each) : each)).filter(Boolean),
      images: images.filter((image) => !draft.images.some(({ path }) => path === image.path)),
    });
    if (draft.text.trim())
      updateComposer(id, { history: [...history.filter((each) => each !== draft.text), draft.text] });
    return true;
  } catch (error) {
    updateComposer(id, { refusal: describeUnsent(error) });
    // A phone may wait long for this, and its user has then gone on to something else.
    if (isPhone && !(isFront(id) && viewInFront())) showFailure(describeUnsent(error));
    return false;
  } finally {
    updateComposer(id, { isSending: false });
  }
}

/** Puts words that the agent no longer has back in the box, after any that are there. */
export function giveBack(id: string, text: string): void {
  editDraft(id, { text: [composerOf(id).draft.text, text].filter(Boolean).join('\n\n') });
}

/** A refusal such as "still starting" is replaced once the session can take a message. */
export function noteReadiness(id: string, isReady: boolean, agentName: string): void {
  const { refusal, awaitsReadiness = false } = composerOf(id);
  const isNotSent = Boolean(refusal?.startsWith(NOT_SENT));
  if (isNotSent && isReady && awaitsReadiness)
    updateComposer(id, { awaitsReadiness: false, refusal: `${NOT_SENT} ${agentName} is ready for it now.` });
  else if (awaitsReadiness !== (isNotSent && !isReady)) updateComposer(id, { awaitsReadiness: !awaitsReadiness });
}

/** Takes a message out of the queue: into the box if it `isEdited`, and in any case to where Up finds it. */
export async function takeBack(id: string, messageId: string, isEdited: boolean): Promise<void> {
  try {
    const text = await request('composer.takeBack', { id, messageId });
    const { history } = composerOf(id);
    updateComposer(id, { history: [...history.filter((each) => each !== text), text], recalled: undefined });
    if (isEdited) giveBack(id, text);
  } catch (error) {
    updateComposer(id, { refusal: messageOf(error) });
  }
}
