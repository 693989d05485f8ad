import type { Tab } from '@shared/app-state';
import type { OpenAsk } from '@shared/ask';
import { type ConversationRef, conversationKey, isForReading, type PageSummary, pageKey } from '@shared/page';
import { create } from 'zustand';
import { useApp } from '../base/app-store';
import { bridge, request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { selectPageBehind, usePageSelection } from '../base/page-selection';
import { useShownPage } from './shown-page';

export interface PanePage extends PageSummary {
  conversation: ConversationRef;
}

/** The pages of each conversation that has been shown, in order. */
export const usePages = create<ReadonlyMap<string, PanePage[]>>()(() => new Map());

/** The conversations whose pages have been asked for, by their keys. */
const wanted = new Map<string, ConversationRef>();

function setPages(conversation: ConversationRef, pages: PanePage[]): void {
  usePages.setState((all) => new Map(all).set(conversationKey(conversation), pages.filter(isForReading)), true);
}

export async function loadPages(conversation: ConversationRef): Promise<void> {
  wanted.set(conversationKey(conversation), conversation);
  const pages = await request('pages.list', conversation);
  setPages(
    conversation,
    pages.map((page) => ({ ...page, conversation })),
  );
}

export function isUnfinished({ awaitsAnswer, hasDraft, answers }: PanePage): boolean {
  return awaitsAnswer || hasDraft || answers.some(({ stage }) => stage !== 'delivered');
}

/** The open plan or question that this page shows. */
export function askOn({ asks }: Tab, page: PanePage): OpenAsk | undefined {
  return asks.find(({ shownAs }) => shownAs && pageKey(shownAs.page) === pageKey(page));
}

/** The page has been answered, here or in the terminal, and the agent has all of that. */
export function isFinished(tab: Tab, page: PanePage): boolean {
  const wasAsked = page.origin === 'plan' || page.origin === 'question';
  const isAnswered = wasAsked ? !askOn(tab, page) : page.answers.some(({ revision }) => revision === page.revision);
  return isAnswered && !isUnfinished(page);
}

/** Opens a page that has just come in each tab whose page is done with. One with no answer may still be being read. */
function openInPlaceOfFinished(arrived: PanePage, pages: PanePage[]): void {
  for (const [tabId, { key, revision }] of usePageSelection.getState()) {
    const shown = pages.find((page) => pageKey(page) === key);
    const tab = useApp.getState().tabs.find(({ id }) => id === tabId);
    if (!shown || !tab || revision !== undefined || !isFinished(tab, shown)) continue;
    if (tabId === useApp.getState().activeId)
      useShownPage.setState({ wasReplying: document.activeElement?.matches('.reply') });
    selectPageBehind(tabId, arrived);
  }
}

// A phone hears of no change while it is cut off.
bridge.on('reconnected', () => {
  for (const conversation of wanted.values()) loadPages(conversation).catch(showFailure);
});

bridge.on('pages', ({ conversation, changed, removed }) => {
  const known = usePages.getState().get(conversationKey(conversation));
  if (!known) return;
  const byName = new Map(known.map((page) => [page.name, page]));
  for (const name of removed) byName.delete(name);
  const arrived = changed
    .filter(isForReading)
    .find(({ name, unread, revision }) => unread && revision !== byName.get(name)?.revision);
  for (const page of changed) byName.set(page.name, { ...page, conversation });
  setPages(conversation, [...byName.values()]);
  if (arrived) openInPlaceOfFinished({ ...arrived, conversation }, [...byName.values()]);
});
