import type { Tab } from '@shared/app-state';
import { conversationKey, pageKey } from '@shared/page';
import { useEffect } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { showFailure } from '../base/failures';
import { selectPage, usePageSelection } from '../base/page-selection';
import { askOn, isUnfinished, loadPages, type PanePage, usePages } from './pages-store';
import { useShownPage } from './shown-page';

/** For each tab, the last page that needed the user. Each comes to the front once, so that they can leave it. */
const lastOffered = new Map<string, string>();

function bringToFront(tab: Tab, needy: PanePage, shown: PanePage): void {
  const occasion = `${pageKey(needy)} ${needy.revision}`;
  if (lastOffered.get(tab.id) === occasion) return;
  lastOffered.set(tab.id, occasion);
  const { controller } = useShownPage.getState();
  // Boxes that were ticked for a question which the terminal then answered are of no more use.
  const countsFields = shown.origin !== 'question' || askOn(tab, shown) !== undefined;
  if ((countsFields && shown.hasDraft) || controller?.isInUse(countsFields)) return;
  if (shown !== needy) useShownPage.setState({ wasReplying: document.activeElement?.matches('.reply') });
  selectPage(tab.id, needy);
}

/** A tab's pages: its conversation's, after what is unfinished from the ones that it has left. */
export function useTabPages(tab: Tab): {
  pages: PanePage[];
  selected?: PanePage;
  revision: number;
  isLoading: boolean;
} {
  const { id, agent } = tab;
  const conversationIds = tab.conversations.map((each) => each.id).join(' ');
  useEffect(() => {
    for (const conversationId of conversationIds.split(' '))
      loadPages({ agent, id: conversationId }).catch(showFailure);
  }, [agent, conversationIds]);

  const [current, ...earlier] = usePages(
    useShallow((all) => tab.conversations.map((each) => all.get(conversationKey({ agent, id: each.id })))),
  );
  const selection = usePageSelection((all) => all.get(id));
  const leftOver = earlier.toReversed().flatMap((pages) => pages?.filter(isUnfinished) ?? []);
  const pages = [...leftOver, ...(current ?? [])];
  const chosen = pages.findLast((page) => pageKey(page) === selection?.key);
  const needy =
    current?.find((page) => askOn(tab, page)) ??
    current?.findLast(({ awaitsAnswer, unread }) => awaitsAnswer && unread);
  const selected = chosen ?? (current && (pages.findLast(({ hasDraft }) => hasDraft) ?? needy ?? pages.at(-1)));
  useEffect(() => void (needy && selected && bringToFront(tab, needy, selected)), [tab, needy, selected]);
  useEffect(() => {
    if (selected && !chosen) selectPage(id, selected);
  }, [id, selected, chosen]);
  return { pages, selected, revision: (chosen && selection?.revision) ?? selected?.revision ?? 1, isLoading: !current };
}
