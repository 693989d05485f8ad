import type { Tab } from '@shared/app-state';
import { conversationKey, pageKey } from '@shared/page';
import { useEffect } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { showFailure } from '../base/failures';
import { selectPage, usePageSelection } from '../base/page-selection';
import { isUnfinished, loadPages, type PanePage, usePages } from './pages-store';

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
  // A new page never replaces the one being read, so this picks only for a pane with no choice yet.
  const selected = chosen ?? (current && (pages.findLast(({ hasDraft }) => hasDraft) ?? pages.at(-1)));
  useEffect(() => {
    if (selected && !chosen) selectPage(id, selected);
  }, [id, selected, chosen]);
  return { pages, selected, revision: (chosen && selection?.revision) ?? selected?.revision ?? 1, isLoading: !current };
}
