import { type ConversationRef, conversationKey, type PageSummary } from '@shared/page';
import { create } from 'zustand';
import { bridge, request } from '../base/bridge';

export interface PanePage extends PageSummary {
  conversation: ConversationRef;
}

/** The pages of each conversation that has been shown, in order. */
export const usePages = create<ReadonlyMap<string, PanePage[]>>()(() => new Map());

function setPages(conversation: ConversationRef, pages: PanePage[]): void {
  usePages.setState((all) => new Map(all).set(conversationKey(conversation), pages), true);
}

export async function loadPages(conversation: ConversationRef): Promise<void> {
  const pages = await request('pages.list', conversation);
  setPages(
    conversation,
    pages.map((page) => ({ ...page, conversation })),
  );
}

bridge.on('pages', ({ conversation, changed, removed }) => {
  const known = usePages.getState().get(conversationKey(conversation));
  if (!known) return;
  const byName = new Map(known.map((page) => [page.name, page]));
  for (const name of removed) byName.delete(name);
  for (const page of changed) byName.set(page.name, { ...page, conversation });
  setPages(conversation, [...byName.values()]);
});
