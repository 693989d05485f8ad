import type { Tab } from '@shared/app-state';
import { conversationKey, type PageRef, pageKey } from '@shared/page';
import { useEffect } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { showFailure } from '../app/failures';
import { loadPages, type PanePage, usePages } from './pages-store';

/** The page that each tab shows. With no revision it follows the latest. */
const useSelection = create<Record<string, { key: string; revision?: number }>>()(() => ({}));

export function selectPage(tabId: string, page: PageRef, revision?: number): void {
  useSelection.setState({ [tabId]: { key: pageKey(page), revision } });
}

function isUnfinished({ awaitsAnswer, hasDraft, answers }: PanePage): boolean {
  return awaitsAnswer || hasDraft || answers.some(({ stage }) => stage !== 'delivered');
}

/** A tab's pages: its conversation's, after what is unfinished from the ones that it has left. */
export function useTabPages(tab: Tab): {
  pages: PanePage[];
  selected?: PanePage;
  revision: number;
  isLoading: boolean;
} {
  const { id, agent } = tab;
  const folderIds = tab.folders.map((folder) => folder.id).join(' ');
  useEffect(() => {
    for (const folderId of folderIds.split(' ')) loadPages({ agent, id: folderId }).catch(showFailure);
  }, [agent, folderIds]);

  const [current, ...earlier] = usePages(
    useShallow((all) => tab.folders.map((folder) => all[conversationKey({ agent, id: folder.id })])),
  );
  const selection = useSelection((all) => all[id]);
  const leftOver = earlier.toReversed().flatMap((pages) => pages?.filter(isUnfinished) ?? []);
  const pages = [...leftOver, ...(current ?? [])];
  const chosen = pages.findLast((page) => pageKey(page) === selection?.key);
  // Only an empty pane opens a page by itself.
  const selected = chosen ?? (current && (pages.findLast(({ hasDraft }) => hasDraft) ?? pages.at(-1)));
  useEffect(() => {
    if (selected && !chosen) selectPage(id, selected);
  }, [id, selected, chosen]);
  return { pages, selected, revision: (chosen && selection?.revision) ?? selected?.revision ?? 1, isLoading: !current };
}
